// One tokeniser for IR, machine IR and assembly, so that a thing keeps its colour from stage to stage.

export type TokenKind = "comment" | "string" | "global" | "value" | "type" | "number" | "word";

const PATTERNS: [TokenKind, RegExp][] = [
  ["comment", /;.*/y],
  ["string", /c?"[^"]*"?/y],
  ["global", /@(?:"[^"]*"|[-\w.$]+)/y],
  ["number", /[$#]?-?\d[\w.]*/y],
  ["value", /[%$](?:"[^"]*"|[-\w.$]+)/y],
  ["type", /(?:(?:v\d+)?[if]\d+|ptr|void|half|bfloat|float|double|fp128|x86_fp80|label)\b/y],
  ["word", /[a-z_.][\w.]*/iy],
];

export interface Token {
  /** Punctuation has none. */
  kind?: TokenKind;
  text: string;
  start: number;
}

/** At each place, the first pattern that matches gives the token. */
export function tokeniser(patterns: [TokenKind, RegExp][]): (line: string) => Token[] {
  const tokenAt = (line: string, start: number): Token => {
    for (const [kind, pattern] of patterns) {
      pattern.lastIndex = start;
      const match = pattern.exec(line);
      if (match) return { kind, text: match[0], start };
    }
    return { text: String.fromCodePoint(line.codePointAt(start) ?? 0), start };
  };
  return (line) => {
    const tokens: Token[] = [];
    for (let at = 0; at < line.length; at += tokens.at(-1)?.text.length ?? 1) tokens.push(tokenAt(line, at));
    return tokens;
  };
}

export const tokensOf = tokeniser(PATTERNS);

const ATTRIBUTE =
  "noundef|nonnull|noalias|nocapture|readonly|readnone|writeonly|returned|immarg|dso_local|(?:local_)?unnamed_addr|" +
  String.raw`(?:dereferenceable(?:_or_null)?|captures|range|nofpclass)\([^()]*\)|(?<=(?:\)|_addr) )#\d+`;
const FOLDED = new RegExp(String.raw`((?: (?:${ATTRIBUTE})(?![\w.])|,? ![\w.]+ !\d+)+)`);

/** Splits IR so that every second part is a run of attributes or metadata. */
export const foldAttributes = (text: string) => text.split(FOLDED);
