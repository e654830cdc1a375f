// The trace format. Later releases may add fields, and values for the strings that name a kind.
// A line's optional fields are absent when they would be empty, false or 0.

import type { Verdict } from "./types.js";

/** The life of one function, stage by stage. */
export interface Trace extends Verdict {
  schema: 1;
  /** The back end that was chosen: `x86_64`, `aarch64`, `armv7`, `riscv32`, `riscv64` or `wasm32`; empty if none was. */
  target: string;
  /** The function that was traced; empty if there is none. */
  function: string;
  /** Every function that the module defines. */
  functions: string[];
  /** The stages that were reached, in order. */
  stages: Stage[];
}

/** A function as one stage left it, and how it got that way. */
export interface Stage {
  /** The name that `-stop-after` takes. */
  id: string;
  title: string;
  lines: Line[];
  /** Applied to the previous stage's lines, these give this stage's. */
  steps: Step[];
  /** The control-flow graph, in the order of the lines. The first block is the entry. */
  blocks: Block[];
  /** In the stage that gives values their registers or locals. */
  allocation?: Allocation;
  /** In the stage that lays it out, from the highest address down. */
  frame?: Area[];
  /** In the three stages of the selection DAG: the nodes of every block. */
  dag?: DagNode[];
}

/** One instruction. It keeps its id for as long as stages leave its text and block unchanged. */
export interface Line {
  id: number;
  /** The name of its block, or in `c-layout` of its struct; empty for a function's header. */
  block: string;
  text: string;
  /** The lines of an earlier stage that it came from. */
  parents: number[];
  /** The input lines that it came from, counted from 1. Of more than 32, some are left out. */
  sourceLines: number[];
  /** Where it came from in the C source, or where the `!dbg` of its IR points. The main place is first. */
  locations?: Place[];
  /** Why it exists, where no input line asks for it: `prologue`, `spill`... */
  cause?: string;
  /** The values that it defines, until they are given registers. */
  defs?: Definition[];
  /** The values and stack slots that it reads, as the text spells them. */
  uses?: string[];
  /** What its machine opcode does. */
  help?: string;
  /** What it does with these operands, in the last stage. */
  effect?: string;
  /** Whether it is a call that overwrites registers. */
  isCall?: boolean;
  /** How many wasm scopes it is in. */
  depth?: number;
  shuffle?: Shuffle;
  /** Its machine code, in the last stage. */
  bytes?: number[];
  /** The parts of `bytes`. */
  fields?: Field[];
  relocations?: Relocation[];
}

/** One rewrite or decision. */
export interface Step {
  /** The id of the rule. */
  rule: string;
  explanation: string;
  /** Nothing was decided, so a view may fold it away. */
  routine?: true;
  /** The id of the line that it is about. */
  at: number;
  removed: Line[];
  /** A later step of the same stage may remove one of these again. */
  added: Line[];
  /** How the cases were grouped, if it lowers a `switch`. */
  clusters?: Cluster[];
}

/** A value that a line defines. */
export interface Definition {
  /** As the text spells it. */
  name: string;
  type: string;
  /** Its register bank, once it has one. */
  bank?: string;
}

/** Where each lane of a shuffle comes from. */
export interface Shuffle {
  /** The two vectors, as the text spells them. */
  inputs: [string, string];
  /** How many lanes each has. */
  lanes: number;
  /** For each lane of the result, a lane of the two inputs laid end to end; null if any value will do. */
  picks: (number | null)[];
}

/** A run of bits in an encoded instruction, which is read as one little-endian number. */
export interface Field {
  name: string;
  /** Its lowest bit. */
  offset: number;
  bits: number;
  meaning: string;
  /** Where the mnemonic or operand that it encodes starts and ends in the line's text. */
  span?: [number, number];
}

/** A part of an instruction that the linker fills in. */
export interface Relocation {
  /** In bytes, from the start of the instruction. */
  offset: number;
  /** The object format's name for it. */
  kind: string;
  /** The symbol, and any addend. */
  target: string;
}

/** A node of the control-flow graph. */
export interface Block {
  /** What its lines have as their `block`. */
  name: string;
  /** How many natural loops it is in. */
  loopDepth: number;
  /** One for each block that can come next. */
  edges: Edge[];
}

export interface Edge {
  /** The name of the block that it leads to. */
  to: string;
  /** When it is taken: `true`, `default`, case values... Empty if always. */
  label: string;
  /** Whether it closes a natural loop. */
  isBack: boolean;
}

/** A node of a selection DAG. */
export interface DagNode {
  /** Unique in the stage, and the same in all three. The text calls node 5 `t5`. */
  id: number;
  /** The id of its line. A node that has none gives that of its first user, or of the next instruction. */
  line: number;
  block: string;
  label: string;
  /** The type of each output port; `ch` for a chain. */
  results: string[];
  /** Chains first, then values. Each names a node and one of its ports; a chain carries no value. */
  inputs: { node: number; port: number; chain: boolean }[];
  /** Its place among its block's instructions, from 0, once scheduled. */
  order?: number;
}

/** Cases of a `switch` that are tested together. */
export interface Cluster {
  /** `compare`, `table` or `bits`. */
  method: string;
  /** Runs of values, in ascending order and in decimal, each with the name of its destination. */
  cases: { low: string; high: string; to: string }[];
}

/** Where each value lives. */
export interface Allocation {
  /** The registers, or wasm locals, that there were to choose from. Those of one class can stand in for each other. */
  registers: { name: string; class: string }[];
  /** By value, and then in order. */
  ranges: LiveRange[];
}

/** A stretch over which a value stays in one place. The stage's line `n` reads at `2n` and writes at `2n + 1`. */
export interface LiveRange {
  /** As the previous stage spells it. */
  value: string;
  /** The class of the registers that can hold it. */
  class: string;
  /** Null while it is spilled. */
  register: string | null;
  /** The first position. */
  from: number;
  /** The position after the last. */
  to: number;
}

/** A part of the stack frame. */
export interface Area {
  /** `incoming`, `return-address`, `saved`, `canary`, `local`, `temporary`, `spill`, `outgoing` or `padding`. */
  kind: string;
  /** The slot as earlier stages spell it, or the registers that it holds. May be empty. */
  name: string;
  /** In bytes, above the stack pointer after the prologue. */
  offset: number;
  size: number;
  /** The values that a spill slot holds in turn, or the variables that share a local's. */
  values?: string[];
  /** Why padding is there. */
  reason?: string;
}

/** Lines and columns count from 1. */
export interface Place {
  file: string;
  line: number;
  column: number;
  /** How much of the line the expression or statement takes, if that is known. */
  length?: number;
}
