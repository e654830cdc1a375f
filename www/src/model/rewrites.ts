// Gathers a stage's steps by the line that they are about.

import type { Line, Stage, Step } from "lowerdeck";
import { groupBy } from "./collections";
import { inOrder } from "./stages";

export interface Rewrite {
  steps: Step[];
  /** What the steps looked at, which is more than they removed if a line has other users. */
  before: Line[];
  after: Line[];
}

export function rewriteOf(steps: Step[], previous: Stage | undefined): Rewrite {
  const after = steps.flatMap((step) => step.added).sort((a, b) => a.id - b.id);
  const ids = steps.flatMap(({ at, removed }) => [at, ...removed.map(({ id }) => id)]);
  const before = previous ? inOrder(new Set([...ids, ...after.flatMap(({ parents }) => parents)]), previous) : [];
  return { steps, before, after };
}

export function rewritesOf(stage: Stage, previous: Stage | undefined): Rewrite[] {
  return Array.from(groupBy(stage.steps, ({ at }) => at).values(), (steps) => rewriteOf(steps, previous));
}

/** Leaves out those that repeat an earlier sentence. */
export function distinctSteps(steps: Step[]): Step[] {
  return Array.from(groupBy(steps, ({ explanation }) => explanation).values()).flatMap((same) => same.slice(0, 1));
}
