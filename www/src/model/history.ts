// One instruction's life, from IR to bytes.

import type { Line, Stage, Step } from "lowerdeck";
import type { Family } from "./provenance";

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
    const makers = stage.steps.filter((step) => step.added.some(isMember));
    const lines = makers.flatMap((step) => step.added.filter(isMember));
    return {
      stage,
      lines,
      steps: lines.length > 0 ? makers : stage.steps.filter((step) => step.removed.some(isMember)),
    };
  });
  return chapters.filter(({ lines, steps }) => lines.length + steps.length > 0);
}
