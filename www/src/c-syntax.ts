// A tokeniser for C, which gives the same kinds as the one for IR, and so the same colours.

import { tokeniser } from "./syntax";

const TYPES =
  "void|char|short|int|long|float|double|signed|unsigned|_Bool|bool|struct|union|enum|const|volatile|restrict|\\w+_t";
const KEYWORDS =
  "if|else|for|while|do|switch|case|default|break|continue|return|goto|sizeof|typedef|static|extern|inline|register";

export const tokensOfC = tokeniser([
  // The bars are those that indent a tree.
  ["comment", /(?:│ )+|\/\/.*|\/\*.*?(?:\*\/|$)/y],
  ["string", /"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|(?<=#\s*include\s*)<[^>]*>/y],
  ["number", /\.?\d(?:[eEpP][-+]|[\w.])*/y],
  ["type", new RegExp(String.raw`(?:${TYPES})\b`, "y")],
  ["value", new RegExp(String.raw`(?:${KEYWORDS})\b|#\s*\w+`, "y")],
  ["global", /\w+(?=\()/y],
  ["word", /\w+/y],
]);

/** Whether a comment is open at the end of this text. */
export const endsInComment = (text: string) => text.lastIndexOf("/*") > text.lastIndexOf("*/");
