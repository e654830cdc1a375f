// Gathers a stage's steps by the line that they are about.

import type { Line, Stage, Step } from "lowerdeck";
import { groupBy } from "./collections";
import { inOrder, placesOf } from "./stages";

export interface Rewrite {
  steps: Step[];
  /** What the steps looked at, which is more than they removed if a line has other users. */
  before: Line[];
  after: Line[];
}

export function rewriteOf(steps: Step[], previous: Stage | undefined): Rewrite {
  const added = steps.flatMap((step) => step.added);
  const removed = steps.flatMap((step) => step.removed);
  const addedIds = new Set(added.map(({ id }) => id));
  const removedIds = new Set(removed.map(({ id }) => id));
  const after = added.filter(({ id }) => !removedIds.has(id)).sort((a, b) => a.id - b.id);
  if (!previous) return { steps, before: [], after };
  // What an earlier step of this stage made.
  const interim = removed.filter(({ id }) => !addedIds.has(id) && !placesOf(previous).has(id));
  // A spill or a copy descends from the value that it moves, but does not replace it.
  const parents = interim.length > 0 ? [] : after.flatMap(({ parents, cause }) => (cause ? [] : parents));
  const ids = new Set([...steps.map(({ at }) => at), ...removedIds, ...parents]);
  return { steps, before: [...inOrder(ids, previous), ...interim], after };
}

export function rewritesOf(stage: Stage, previous: Stage | undefined): Rewrite[] {
  return Array.from(groupBy(stage.steps, ({ at }) => at).values(), (steps) => rewriteOf(steps, previous));
}

/** Leaves out those that repeat an earlier sentence. */
export function distinctSteps(steps: Step[]): Step[] {
  return Array.from(groupBy(steps, ({ explanation }) => explanation).values()).flatMap((same) => same.slice(0, 1));
}

/** Gathers each run of rewrites that may be folded away into one array. */
export function folded(rewrites: Rewrite[], mayFold: (rewrite: Rewrite) => boolean): (Rewrite | Rewrite[])[] {
  const rows: (Rewrite | Rewrite[])[] = [];
  for (const rewrite of rewrites) {
    const last = rows.at(-1);
    if (!mayFold(rewrite)) rows.push(rewrite);
    else if (Array.isArray(last)) last.push(rewrite);
    else rows.push([rewrite]);
  }
  return rows;
}
