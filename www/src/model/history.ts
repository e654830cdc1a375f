// One instruction's life, from IR to bytes.

import type { Line, Stage, Step } from "lowerdeck";
import type { Family } from "./provenance";
import { inOrder, placesOf } from "./stages";

export interface Chapter {
  stage: Stage;
  /** The members of the family that this stage made. */
  lines: Line[];
  /** The steps that made them, or that removed the last of it. */
  steps: Step[];
}

export function historyOf(stages: Stage[], family: Family): Chapter[] {
  const isMember = (line: Line) => family.lines.has(line.id);
  const chapters = stages.map((stage, index) => {
    if (index === 0) return { stage, lines: stage.lines.filter(isMember), steps: [] };
    const survives = (line: Line) => isMember(line) && placesOf(stage).has(line.id);
    const makers = stage.steps.filter((step) => step.added.some(survives));
    const lines = inOrder(
      makers.flatMap((step) => step.added.filter(survives)).map(({ id }) => id),
      stage,
    );
    return {
      stage,
      lines,
      steps: lines.length > 0 ? makers : stage.steps.filter((step) => step.removed.some(isMember)),
    };
  });
  return chapters.filter(({ lines, steps }) => lines.length + steps.length > 0);
}
