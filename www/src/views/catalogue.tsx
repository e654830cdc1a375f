// What each stage is for, and the view that was made for it. A stage with no row here is shown as text.

import type { Stage } from "lowerdeck";
import type { ComponentType } from "preact";
import { ControlFlowGraph } from "../graph/cfg";
import { Dag } from "../graph/dag";
import { passOf } from "../model/stages";
import type { ViewId } from "../state/state";
import { isStageOfC } from "../model/language";
import { Banks } from "./banks";
import { Encoding } from "./encoding";
import { Frame } from "./frame";
import { Diff, Listing } from "./listing";
import { Ranges } from "./ranges";
import { Rewrites } from "./rewrites";
import { Tables } from "./tables";

type View = [title: string, component: ComponentType<{ stage: Stage }>];

const rewrites = (title: string, before: string, after: string, isMatch = false): View => [
  title,
  ({ stage }) => <Rewrites stage={stage} headings={[before, after]} isMatch={isMatch} />,
];

const ranges = (title: string, isForLocals = false): View => [
  title,
  ({ stage }) =>
    stage.allocation ? <Ranges stage={stage} allocation={stage.allocation} isForLocals={isForLocals} /> : null,
];

const optimising = (purpose: string) => ({ purpose, own: rewrites("Rewrites", "Before", "After") });

const STAGES: Record<string, { purpose: string; own?: View }> = {
  "c-source": { purpose: "The function as you wrote it." },
  "c-expand": {
    purpose: "The preprocessor replaces each macro by its text, before anything is understood.",
    own: rewrites("Macros", "As written", "As the compiler sees it"),
  },
  "c-tree": { purpose: "The tokens become a tree. Each expression has a type, and C adds conversions of its own." },
  "c-layout": {
    purpose: "Each member of a struct gets an offset, with padding wherever its alignment asks for some.",
    own: rewrites("Members", "Type", "Offset and member"),
  },
  parse: { purpose: "The function as the compiler read it. Point at a value to see its definition and its uses." },
  mem2reg: optimising("Stack variables that are only loaded and stored become plain values, joined by phis."),
  instcombine: {
    purpose: "Single instructions are folded into simpler ones, by algebra and by what is known of their operands.",
    own: rewrites("Folds", "Before", "After"),
  },
  simplifycfg: optimising("Blocks are joined, empty ones are skipped, and short branches become selects."),
  inline: optimising("A call is replaced by the callee's body, if that is not much larger than the call."),
  sroa: optimising("Local structs are split into their members, which can then leave memory."),
  sccp: optimising("Values that are the same on every path that can be taken become constants."),
  gvn: optimising("What has been computed or loaded already, on every path, is not done again."),
  "constraint-elimination": optimising("A check goes if the branches on the way to it have settled its answer."),
  tailcallelim: optimising("A function that ends by calling itself becomes a loop."),
  "loop-rotate": optimising("A loop's test moves to its end, so that a turn takes one branch."),
  licm: optimising("What is the same on every turn of a loop is done once, before it."),
  "loop-unroll": optimising("A loop with a few known turns is written out."),
  dse: optimising("A store goes if nothing can read what it wrote."),
  adce: optimising("An instruction goes if no effect of the function depends on it."),
  indvars: optimising("What a loop computes from its counter gets a counter of its own."),
  "loop-reduce": optimising("A counter that only indexes arrays becomes pointers that walk along them."),
  "tail-calls": optimising("A call that only a return follows is marked, so that it can become a jump."),
  setjmp: optimising("WebAssembly cannot rewind its stack, so `setjmp` is built from an exception."),
  irtranslator: {
    purpose: "Each IR instruction becomes generic machine instructions. Calls, switches and addresses are spelled out.",
    own: rewrites("Translation", "LLVM IR", "Generic machine IR"),
  },
  "dag-build": {
    purpose: "Each block becomes a graph. Equal nodes are shared, and chains keep side effects in order.",
    own: ["DAG", Dag],
  },
  "dag-combine": { purpose: "Patterns of nodes are replaced by simpler ones.", own: ["DAG", Dag] },
  "dag-schedule": { purpose: "The nodes are put in an order, which the numbers show.", own: ["DAG", Dag] },
  legalizer: {
    purpose: "Types and operations that the target lacks are widened, split, expanded or turned into calls.",
    own: rewrites("Actions", "Before", "After"),
  },
  "machine-sink": {
    purpose: "An instruction that only one branch needs moves into that branch, and what nothing needs is dropped.",
    own: rewrites("Moves", "Before", "After"),
  },
  regbankselect: {
    purpose: "Each value goes to the general or the floating-point registers. Crossing over costs a copy.",
    own: ["Banks", Banks],
  },
  "instruction-select": {
    purpose: "Patterns cover the generic instructions with the target's own, often several with one.",
    own: rewrites("Patterns", "Covered by the pattern", "Machine instructions", true),
  },
  regalloc: {
    purpose: "Each value gets a physical register while it is alive. When too many are alive, some wait on the stack.",
    own: ranges("Live ranges"),
  },
  "block-placement": { purpose: "Blocks are put in their final order, so that most jumps can be left out." },
  prologepilog: {
    purpose: "The stack frame is laid out, and the code that sets it up and takes it down is added.",
    own: ["Frame", Frame],
  },
  structure: {
    purpose: "WebAssembly has no jumps, so the control flow becomes nested blocks and loops.",
    own: ["Scopes", Frame],
  },
  stackify: {
    purpose: "A value that is used once stays on the operand stack. The others share locals.",
    own: ranges("Locals", true),
  },
  emit: {
    purpose: "Each instruction becomes bytes. Click one to see its fields, and the IR that it came from.",
    own: ["Bytes", Encoding],
  },
};

export const purposeOf = (stage: Stage) => STAGES[passOf(stage.id)]?.purpose ?? "";

export function viewsOf(stage: Stage): Map<ViewId, View> {
  const own = STAGES[passOf(stage.id)]?.own;
  return new Map([
    ...(own ? [["own", own] as const] : []),
    ["text", ["Text", Listing]],
    ["diff", ["Diff", Diff]],
    // C has no blocks yet.
    ...(isStageOfC(stage.id)
      ? []
      : [
          ["graph", ["Graph", ControlFlowGraph]],
          ["table", ["Table", Tables]],
        ]),
  ] as [ViewId, View][]);
}
