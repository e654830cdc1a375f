// The call graph below a function, with what the inliner said of each call.

import type { Trace } from "lowerdeck";
import { inputOf, isRefusal, passOf } from "../model/stages";
import { calleeOf, opcodeOf } from "./instructions";
import { setOf, type Link, type Move, type Story } from "./story";

/** Each takes a trace of its own. */
const MAX_FUNCTIONS = 16;
const [INLINED, STAYS] = [1, 2];

const SUMMARY =
  "An arrow is a call. Functions are finished callees first, so that what is copied into a caller is already as " +
  "small as it gets. lowerdeck weighs each call by itself, as it comes.";

export interface Caller {
  name: string;
  callees: string[];
  decisions: { callee: string; isInlined: boolean; sentence: string }[];
}

function callerOf({ function: name, stages }: Trace): Caller {
  const lines = new Map(stages.flatMap((stage) => stage.lines).map((line) => [line.id, line]));
  const calls = inputOf(stages)?.lines.filter((line) => ["call", "invoke"].includes(opcodeOf(line) ?? "")) ?? [];
  const steps = stages.filter(({ id }) => passOf(id) === "inline").flatMap((stage) => stage.steps);
  const decisions = steps.flatMap((step) => {
    const call = lines.get(step.at);
    const callee = call && step.rule.startsWith("inline.") && calleeOf(call);
    return callee ? { callee, isInlined: !isRefusal(step), sentence: step.explanation } : [];
  });
  const callees = [...calls.flatMap((call) => calleeOf(call) ?? []), ...decisions.map(({ callee }) => callee)];
  return { name, callees: [...new Set(callees)].filter((callee) => !callee.startsWith("llvm.")), decisions };
}

/** Callees first. */
export function callersBelow(root: string, trace: (name: string) => Trace): Caller[] {
  const seen = new Set<string>();
  const visit = (name: string): Caller[] => {
    seen.add(name);
    const own = trace(name);
    const caller = callerOf(own);
    const isWanted = (callee: string) =>
      own.functions.includes(callee) && !seen.has(callee) && seen.size < MAX_FUNCTIONS;
    return [...caller.callees.flatMap((callee) => (isWanted(callee) ? visit(callee) : [])), caller];
  };
  return visit(root);
}

export function calls(callers: Caller[]): Story {
  const moves: Move[] = [];
  const places = new Map(callers.map(({ name }, place) => [name, place]));
  const links = callers.flatMap(({ name, callees }, place) =>
    callees.map((to): Link => ({ from: name, to, kind: (places.get(to) ?? -1) >= place ? "back" : undefined })),
  );
  for (const { name, callees, decisions } of callers) {
    if (callees.length === 0)
      moves.push({ subject: name, sentence: `\`@${name}\` calls nothing, so it needs no other to be finished first.` });
    const fates = [new Set<string>(), new Set<string>()] as const;
    for (const { callee, isInlined, sentence } of decisions) {
      const fate = fates[Number(!isInlined)]?.add(callee) ?? [];
      const cells: Move["cells"] = [[name, isInlined ? INLINED : STAYS, setOf(fate)]];
      moves.push({
        subject: name,
        sentence: `In \`@${name}\`: ${sentence}`,
        cells,
        marks: isInlined ? [[callee, "inlined", 3]] : [],
      });
    }
  }
  const names = new Set(callers.toReversed().flatMap(({ name, callees }) => [name, ...callees]));
  const limit = callers.length >= MAX_FUNCTIONS ? ` The calls of only ${MAX_FUNCTIONS} functions are followed.` : "";
  return {
    summary: SUMMARY + limit,
    heads: ["Function", "Inlines", "Still calls"],
    rows: callers.map(({ name }) => [name, "", ""]),
    shape: "layers",
    nodes: Array.from(names, (name) => ({ key: name, label: `@${name}`, row: name })),
    links,
    moves,
  };
}
