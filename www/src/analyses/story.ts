// An analysis as a series of moves, each of which says a sentence and fills in some of a table and of a drawing.

export interface Node {
  key: string;
  label: string;
  /** The row of the table that it stands for. A heading has none. */
  row?: string;
  /** It is faint before this move. */
  since?: number;
}

export interface Link {
  from: string;
  to: string;
  /** `rank` is not drawn, and only puts one node above another. */
  kind?: "back" | "rank";
  since?: number;
}

export interface Move {
  sentence: string;
  /** The row that it is about. */
  subject?: string;
  cells?: [row: string, column: number, text: string][];
  /** A note and a colour for nodes. */
  marks?: [node: string, note: string, hue?: number][];
}

export interface Story {
  /** What the analysis finds, and how lowerdeck's own algorithm differs from the one that is stepped. */
  summary: string;
  heads: string[];
  /** Each starts with its name. */
  rows: string[][];
  /** In a circle, links have no direction. */
  shape: "layers" | "circle";
  nodes: Node[];
  links: Link[];
  moves: Move[];
}

/** The table and the marks once so many moves have been made. */
export function after({ rows, moves }: Story, count: number) {
  const table = new Map(rows.map((cells) => [cells[0] ?? "", [...cells]]));
  const marks = new Map<string, { note: string; hue?: number }>();
  for (const move of moves.slice(0, count)) {
    for (const [row, column, text] of move.cells ?? []) table.get(row)?.splice(column, 1, text);
    for (const [node, note, hue] of move.marks ?? []) marks.set(node, { note, hue });
  }
  return { rows: [...table.values()], marks };
}

const and = new Intl.ListFormat("en-GB");
const MAX_NAMED = 8;

/** Names in a sentence. */
export function named(names: Iterable<string>): string {
  const all = Array.from(names, (name) => `\`${name}\``);
  return and.format(
    all.length > MAX_NAMED ? [...all.slice(0, MAX_NAMED - 1), `${all.length - MAX_NAMED + 1} more`] : all,
  );
}

/** Names in a cell. */
export const setOf = (names: Iterable<string>) => [...names].join(", ") || "none";
