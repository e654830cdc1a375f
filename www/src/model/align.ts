// Lines up two compilations by what their lines came from.

import type { Line, Stage } from "lowerdeck";
import { groupBy } from "./collections";
import { originOf } from "./provenance";

export interface Side {
  input: Stage;
  stage: Stage;
}

export interface Row {
  /** The input instruction, or the cause. */
  title: string;
  sides: [Line[], Line[]];
}

/** Two inputs number their lines differently, so an input line is known by its text and how often that came before. */
function rowsOf({ input, stage }: Side): Map<string, { title: string; lines: Line[] }> {
  const made = groupBy(stage.lines, originOf);
  const rows = new Map<string, { title: string; lines: Line[] }>();
  const seen = new Map<string, number>();
  const add = (title: string, origin: number | string) => {
    seen.set(title, (seen.get(title) ?? 0) + 1);
    rows.set(`${seen.get(title)} ${title}`, { title, lines: made.get(origin) ?? [] });
    made.delete(origin);
  };
  add("prologue", "prologue");
  for (const line of input.lines) add(line.text, originOf(line));
  for (const cause of made.keys()) add(String(cause), cause);
  return rows;
}

export function align(first: Side, second: Side): Row[] {
  const a = rowsOf(first);
  const b = rowsOf(second);
  // What only the second has goes after the last row that both have.
  let shared = "";
  const followers = groupBy(b.keys(), (key) => (shared = a.has(key) ? key : shared));
  return [...a.keys()]
    .flatMap((key) => followers.get(key) ?? [key])
    .map((key): Row => ({
      title: (a.get(key) ?? b.get(key))?.title ?? "",
      sides: [a.get(key)?.lines ?? [], b.get(key)?.lines ?? []],
    }))
    .filter(({ sides }) => sides.some((lines) => lines.length > 0));
}
