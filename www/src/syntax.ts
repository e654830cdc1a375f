// One tokeniser for IR, machine IR and assembly, so that a thing keeps its colour from stage to stage.

export type TokenKind = "comment" | "string" | "global" | "value" | "type" | "number" | "word";

const PATTERNS: [TokenKind, RegExp][] = [
  ["comment", /;.*/y],
  ["string", /c?"[^"]*"?/y],
  ["global", /@(?:"[^"]*"|[-\w.$]+)/y],
  ["number", /\$?-?\d[\w.]*/y],
  ["value", /[%$](?:"[^"]*"|[-\w.$]+)/y],
  ["type", /(?:[isfp]\d+|ptr|void|half|bfloat|float|double|fp128|x86_fp80|label)\b/y],
  ["word", /[a-z_.][\w.]*/iy],
];

/** The token that starts at `position`. Punctuation has no kind. */
export function tokenAt(line: string, position: number): { kind?: TokenKind; text: string } {
  for (const [kind, pattern] of PATTERNS) {
    pattern.lastIndex = position;
    const match = pattern.exec(line);
    if (match) return { kind, text: match[0] };
  }
  return { text: String.fromCodePoint(line.codePointAt(position) ?? 0) };
}
