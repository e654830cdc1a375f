// Names for things on the page that survive recompiling, which line ids do not.

export type Anchor =
  /** With a column, the smallest expression or statement of C that is there. */
  | { kind: "source"; line: number; column?: number }
  /** The `nth` of a stage's lines that come from one input line, or that have one cause. */
  | { kind: "line"; stage: string; origin: number | string; nth: number }
  | { kind: "value" | "block"; stage: string; name: string };

export function isSameAnchor(a: Anchor | null, b: Anchor | null): boolean {
  return a !== null && JSON.stringify(a) === JSON.stringify(b);
}

/** Says where a line of the old text went in an edit, unless it was deleted. */
export type MoveLine = (line: number) => number | undefined;

export function moveAnchor(anchor: Anchor, moveLine: MoveLine): Anchor | null {
  if (anchor.kind === "source") {
    const line = moveLine(anchor.line);
    return line === undefined ? null : { ...anchor, line };
  }
  if (anchor.kind !== "line" || typeof anchor.origin === "string") return anchor;
  const origin = moveLine(anchor.origin);
  return origin === undefined ? null : { ...anchor, origin };
}

export function describeAnchor(anchor: Anchor): string {
  if (anchor.kind === "source") return `line ${anchor.line}`;
  if (anchor.kind !== "line") return anchor.name;
  return typeof anchor.origin === "string" ? anchor.origin : `line ${anchor.origin}`;
}
