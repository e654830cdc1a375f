// Interleaves a stage's lines with those that it removed. The diff shows all of them, and stepping shows some.

import type { Line, Stage } from "lowerdeck";
import { placesOf } from "./stages";

export interface Entry {
  line: Line;
  /** The block to list it under. */
  block: string;
  change?: "added" | "removed";
  /** The index of the step that made the change. */
  step?: number;
}

export const plain = (stage: Stage): Entry[] => stage.lines.map((line) => ({ line, block: line.block }));

export function merge(previous: Stage | undefined, stage: Stage): Entry[] {
  const places = placesOf(stage);
  const stepOf = new Map<number, number>();
  stage.steps.forEach(({ added, removed }, step) => [...added, ...removed].forEach(({ id }) => stepOf.set(id, step)));
  const heirs = new Map<number, number>();
  stage.lines.forEach(({ parents }, place) => parents.forEach((id) => heirs.has(id) || heirs.set(id, place)));

  const starts = new Map(stage.lines.map(({ block }, place) => [block, place] as const).reverse());

  // A removed line goes just before the first that was made from it, or else after its own neighbour.
  // Where its block survives, it stays in that.
  let place = 0;
  const removed = (previous?.lines ?? []).flatMap((line, index, lines) => {
    const kept = places.get(line.id);
    const heir = heirs.get(line.id);
    const start = starts.get(line.block);
    if (start !== undefined && line.block !== lines[index - 1]?.block) place = start;
    if (kept !== undefined) place = kept + 1;
    else if (heir !== undefined && (start === undefined || stage.lines[heir]?.block === line.block)) place = heir;
    const { block } = start === undefined ? (stage.lines[place] ?? stage.lines.at(-1) ?? line) : line;
    return kept === undefined ? [{ place, line, block, change: "removed" as const, step: stepOf.get(line.id) }] : [];
  });
  const present = stage.lines.map((line, place) => {
    const step = stepOf.get(line.id);
    return { place, line, block: line.block, step, change: step === undefined ? undefined : ("added" as const) };
  });
  return [...removed, ...present].sort((a, b) => a.place - b.place);
}

/** The function just after one step, with only that step's changes marked. */
export function replay(entries: Entry[], current: number): Entry[] {
  return entries.flatMap((entry) => {
    if (entry.step === undefined || entry.step === current) return [entry];
    const isPresent = entry.step < current === (entry.change === "added");
    return isPresent ? [{ line: entry.line, block: entry.block }] : [];
  });
}
