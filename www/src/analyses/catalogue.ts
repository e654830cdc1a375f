// The analyses that courses teach, and the stages that each can be shown on.

import type { Stage } from "lowerdeck";
import { groupOf } from "../model/stages";
import { calls, type Caller } from "./calls";
import { dominators } from "./dominators";
import { interference } from "./interference";
import { liveness } from "./liveness";
import { loops } from "./loops";
import type { Story } from "./story";

/** The stepping would be of no use beyond this, and its tables would hold up the page. */
export const MAX_LINES = 400;

interface Analysis {
  title: string;
  suits: (stage: Stage) => boolean;
  /** Nothing, while it waits for the callers. */
  tell: (stage: Stage, before: Stage | undefined, callers: Caller[] | undefined) => Story | undefined;
}

const isIr = ({ id }: Stage) => groupOf(id) === "IR" || groupOf(id) === "Optimise";
const isLowered = ({ id, dag }: Stage) => groupOf(id) === "Lower" && !dag;

export const ANALYSES = {
  dominators: { title: "Dominators", suits: (stage) => isIr(stage) || isLowered(stage), tell: dominators },
  loops: { title: "Loops", suits: isIr, tell: loops },
  calls: { title: "Call graph", suits: isIr, tell: (_stage, _before, callers) => callers && calls(callers) },
  liveness: { title: "Liveness", suits: isLowered, tell: liveness },
  interference: {
    title: "Interference",
    suits: ({ allocation }) => allocation !== undefined,
    tell: ({ allocation }) => allocation && interference(allocation),
  },
} satisfies Record<string, Analysis>;

export type AnalysisId = keyof typeof ANALYSES;
export const ANALYSIS_IDS = Object.keys(ANALYSES) as AnalysisId[];

export function analysisOf(view: string, stage: Stage | undefined): Analysis | undefined {
  const analysis: Analysis | undefined = ANALYSIS_IDS.includes(view as AnalysisId)
    ? ANALYSES[view as AnalysisId]
    : undefined;
  return stage && analysis?.suits(stage) ? analysis : undefined;
}
