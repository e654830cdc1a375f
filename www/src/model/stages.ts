// Questions about stages that several parts of the page ask.

import type { Line, Stage, Step } from "lowerdeck";
import { cached, groupBy } from "./collections";
import { isStageOfC } from "./language";

/** Stages that do like work on different paths, so that changing the options keeps the place. */
const COUNTERPARTS = [
  ["irtranslator", "dag-build", "dag-combine", "dag-schedule"],
  ["regalloc", "stackify"],
  ["prologepilog", "block-placement", "structure"],
  ["parse", "c-source", "c-expand", "c-tree", "c-layout", "mem2reg", "instcombine"],
];

/** The stages of the back end by their groups. Those before them are C's, the IR and the optimiser's. */
const GROUPS = {
  Lower: [...(COUNTERPARTS[0] ?? []), "legalizer", "machine-sink", "regbankselect", "instruction-select"],
  Arrange: ["regalloc", "block-placement", "prologepilog", "structure", "stackify"],
  Encode: ["emit"],
  IR: ["parse"],
};

export function groupOf(id: string): string {
  const [title] = Object.entries(GROUPS).find(([, ids]) => ids.includes(id)) ?? [];
  return title ?? (isStageOfC(id) ? "C" : "Optimise");
}

export function nearestStage(stages: Stage[], id: string): Stage | undefined {
  const wanted = [id, passOf(id), ...(COUNTERPARTS.find((group) => group.includes(id)) ?? [])];
  return wanted.flatMap((id) => stages.filter((stage) => stage.id === id))[0] ?? stages.at(-1);
}

/** The first stage that is IR. */
export const inputOf = (stages: Stage[]) => stages.find(({ id }) => id === "parse");

/** Whether the step only says why something was not done. */
export const isRefusal = (step: Step) => step.rule.endsWith(".declined");

/** The pass that made a stage. One that runs again is numbered, as in `gvn.2`. */
export const passOf = (id: string) => id.replace(/\.\d+$/, "");

export const changesOf = cached((stage: Stage) => stage.steps.filter((step) => !isRefusal(step)));

/** The index of each line, by its id. */
export const placesOf = cached(({ lines }: Stage) => new Map(lines.map(({ id }, place) => [id, place])));

export const linesByBlock = cached(({ lines }: Stage) => groupBy(lines, ({ block }) => block));

/** The id of the line that defines each value. */
export const definitionsOf = cached(
  ({ lines }: Stage) => new Map(lines.flatMap(({ id, defs = [] }) => defs.map(({ name }) => [name, id] as const))),
);

/** The lines that have these ids, as a stage orders them. */
export function inOrder(ids: Iterable<number>, stage: Stage): Line[] {
  const places = Array.from(ids).flatMap((id) => placesOf(stage).get(id) ?? []);
  return places.sort((a, b) => a - b).flatMap((place) => stage.lines[place] ?? []);
}

export function textOf({ lines }: Stage): string {
  const rows = lines.map(({ block, text, depth = 0 }, index) => {
    const label = block && block !== lines[index - 1]?.block ? `${block}:\n` : "";
    return `${label}${text.replace(/^/gm, block ? "  ".repeat(depth + 1) : "")}\n`;
  });
  return rows.join("");
}

/** The size of the finished code. */
export function countsOf(stages: Stage[]) {
  const encoded = stages.at(-1)?.lines.filter((line) => line.bytes) ?? [];
  const allocated = stages.find((stage) => stage.allocation)?.lines ?? [];
  return {
    // One line of a trace can be several of assembly.
    instruction: encoded.reduce((sum, line) => sum + line.text.split("\n").length, 0),
    byte: encoded.reduce((sum, line) => sum + (line.bytes?.length ?? 0), 0),
    spill: allocated.filter((line) => line.cause === "spill").length,
  };
}
