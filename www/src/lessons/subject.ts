// What a lesson's page speaks of, in the stage that it shows.

import type { Line, Stage, Step } from "lowerdeck";
import type { Story } from "../analyses/story";
import type { LessonStep } from "./format";

const mentions = ({ text }: Line, shows = "") => text.replace(/\s+/g, " ").includes(shows);
const isFrom = ({ sourceLines }: Line, line: number | undefined) => line === undefined || sourceLines.includes(line);

/** The first step of one of the page's rules that is about its line, and has what it shows. */
export function stepOf(
  { rule = "", line, shows }: LessonStep,
  stage: Stage,
  before: Stage | undefined,
): Step | undefined {
  return stage.steps.find((step) => {
    if (!rule.split(" ").includes(step.rule)) return false;
    const about = [...(before?.lines ?? []), ...stage.lines].filter(({ id }) => id === step.at);
    const lines = [...about, ...step.removed, ...step.added];
    return lines.some((own) => isFrom(own, line)) && lines.some((own) => mentions(own, shows));
  });
}

export function lineOf({ line, shows }: LessonStep, { lines }: Stage): Line | undefined {
  return lines.find((own) => isFrom(own, line) && mentions(own, shows));
}

/** How many moves it takes to reach the first whose sentence has what the page shows; 0 if none has. */
export function movesTo({ shows }: LessonStep, { moves }: Story): number {
  return shows === undefined ? 0 : 1 + moves.findIndex(({ sentence }) => sentence.includes(shows));
}
