// What CodeMirror is taught: the colours of IR, lit lines, and where messages point.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Diagnostic } from "@codemirror/lint";
import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { Tag } from "@lezer/highlight";
import type { Message, Verdict } from "lowerdeck";
import { tokenAt, type TokenKind } from "../syntax";

const KINDS: TokenKind[] = ["comment", "string", "global", "value", "type", "number", "word"];
const tokenTable = Object.fromEntries(KINDS.map((kind) => [`token-${kind}`, Tag.define()]));

export const llvm = [
  StreamLanguage.define({
    tokenTable,
    languageData: { commentTokens: { line: ";" } },
    token(stream) {
      const { kind, text } = tokenAt(stream.string, stream.pos);
      stream.pos += text.length;
      return kind ? `token-${kind}` : null;
    },
  }),
  syntaxHighlighting(HighlightStyle.define(Object.entries(tokenTable).map(([name, tag]) => ({ tag, class: name })))),
];

export const lightLines = StateEffect.define<number[]>();
const LIT = Decoration.line({ class: "lit" });

export const litLines = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, changes, newDoc }) {
    const lines = effects.findLast((effect) => effect.is(lightLines))?.value as number[] | undefined;
    const present = lines?.filter((line) => line <= newDoc.lines);
    return present
      ? Decoration.set(
          present.map((line) => LIT.range(newDoc.line(line).from)),
          true,
        )
      : marks.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function diagnostics({ errors, warnings }: Verdict, doc: Text): Diagnostic[] {
  const place =
    (severity: Diagnostic["severity"]) =>
    ({ text, location }: Message) => {
      if (!location || location.line > doc.lines) return [];
      const line = doc.line(location.line);
      const from = Math.min(line.from + location.column - 1, line.to);
      return [{ severity, message: text, from, to: Math.min(from + location.length, line.to) }];
    };
  return [...errors.flatMap(place("error")), ...warnings.flatMap(place("warning"))];
}
