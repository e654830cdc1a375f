// Interleaves a stage's lines with those that it removed. The diff shows all of them, and stepping shows some.

import type { DagNode, Line, Stage } from "lowerdeck";
import { largest } from "./collections";
import { placesOf } from "./stages";

export interface Entry {
  line: Line;
  /** The block to list it under. */
  block: string;
  change?: "added" | "removed";
  /** The index of the step that made the change. */
  step?: number;
  /** For a line that the stage adds and then rewrites: the index of the step that removes it. */
  until?: number;
}

export const plain = (stage: Stage): Entry[] => stage.lines.map((line) => ({ line, block: line.block }));

export function merge(previous: Stage | undefined, stage: Stage, hasInterim = false): Entry[] {
  const places = placesOf(stage);
  const stepOf = new Map<number, number>();
  stage.steps.forEach(({ added, removed }, step) => [...added, ...removed].forEach(({ id }) => stepOf.set(id, step)));
  const heirs = new Map<number, number>();
  const causes = new Map(previous?.lines.map(({ id, cause }) => [id, cause]));
  stage.lines.forEach(({ parents, cause }, place) => {
    // A line with a cause of its own only serves its parent.
    const replaced = parents.filter((id) => !cause || cause === causes.get(id));
    replaced.forEach((id) => heirs.has(id) || heirs.set(id, place));
  });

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
  const interim = hasInterim ? interimLines(stage, removed) : [];
  return [...removed, ...interim, ...present].sort((a, b) => a.place - b.place);
}

type Placed = Entry & { place: number };

/** A stage numbers its new lines in their order, so each of these goes after its predecessor and its parents. */
function interimLines(stage: Stage, removed: Placed[]): Placed[] {
  const places = placesOf(stage);
  const parentPlaces = new Map(removed.map(({ line, place }) => [line.id, place]));
  const ends = new Map(stage.steps.flatMap((own, step) => own.removed.map(({ id }) => [id, step] as const)));
  const made = stage.steps.flatMap(({ added }, step) => added.map((line) => ({ line, step })));
  let next = 0;
  return made
    .sort((a, b) => a.line.id - b.line.id)
    .flatMap(({ line, step }) => {
      const kept = places.get(line.id);
      if (kept !== undefined) next = kept + 1;
      const place = largest(
        line.parents.flatMap((id) => parentPlaces.get(id) ?? []),
        next,
      );
      return kept === undefined
        ? [{ place, line, block: line.block, change: "added", step, until: ends.get(line.id) }]
        : [];
    });
}

/** The function just after one step, with only that step's changes marked. */
export function replay(previous: Stage | undefined, stage: Stage, current: number): Entry[] {
  return merge(previous, stage, true).flatMap((entry): Entry[] => {
    if (entry.until !== undefined && entry.until <= current) {
      return entry.until === current ? [{ ...entry, change: "removed" }] : [];
    }
    if (entry.step === undefined || entry.step === current) return [entry];
    const isPresent = entry.step < current === (entry.change === "added");
    return isPresent ? [{ line: entry.line, block: entry.block }] : [];
  });
}

/** The graph just after one step. What that step removes is still there to be seen. */
export function dagAfter(previous: Stage | undefined, stage: Stage, current: number): DagNode[] {
  const present = new Set(replay(previous, stage, current).map(({ line }) => line.id));
  const versions = [...(previous?.dag ?? []), ...(stage.dag ?? [])];
  const byId = (nodes: DagNode[]) => new Map(nodes.map((node) => [node.id, node]));
  const all = byId(versions);
  const shown = byId(versions.filter(({ line }) => present.has(line)));
  // A node with no line of its own is there for as long as anything reads it.
  for (const { inputs } of shown.values()) {
    for (const input of inputs.flatMap(({ node }) => all.get(node) ?? [])) {
      if (!shown.has(input.id)) shown.set(input.id, { ...input, order: undefined });
    }
  }
  return [...shown.values()].sort((a, b) => a.id - b.id);
}
