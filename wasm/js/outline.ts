// What `parse` gives. Globals and blocks are named without their sigil. Types and values are spelt as LLVM 22 does.

import type { Message } from "./types.js";

/** A valid module. */
export interface Module {
  /** The version of this format. */
  schema: 1;
  triple: string | null;
  dataLayout: string | null;
  /** Its variables and aliases, as written. */
  globals: GlobalOutline[];
  /** Its definitions and declarations as written, and then the intrinsics that it calls without declaring them. */
  functions: FunctionOutline[];
  warnings: Message[];
}

/** Where something starts. Both count from 1, and the column is in UTF-16 units. */
export interface Position {
  line: number;
  column: number;
}

export interface GlobalOutline {
  name: string;
  kind: "global" | "constant" | "alias" | "ifunc";
  /** The type of what it points at. */
  type: string;
  /** Such as `external` or `private`. */
  linkage: string;
  /** False if another module must define it. */
  defined: boolean;
  location: Position;
}

export interface FunctionOutline {
  name: string;
  returnType: string;
  /** A name is as operands spell it, such as `%x`, and null in a declaration. */
  params: { name: string | null; type: string; passing?: "signext" | "zeroext" | "byval" | "sret" }[];
  /** Whether it takes more arguments than `params`. */
  variadic: boolean;
  linkage: string;
  /** As written, so the entry comes first. A declaration has none. */
  blocks: BlockOutline[];
  location: Position;
}

export interface BlockOutline {
  /** Its label or number. */
  name: string;
  /** The block that each of its edges leads to. */
  successors: string[];
  /** The last is the terminator. Debug records are left out. */
  instructions: InstructionOutline[];
  location: Position;
}

export interface InstructionOutline {
  /** Its result as operands spell it, such as `%sum`. */
  name: string | null;
  /** Such as `add` or `call`. */
  opcode: string;
  /** The type of its result, or `void`. */
  type: string;
  /** Values and labels without their types, such as `%x`, `@f` or `1`. A call's first is its callee. */
  operands: string[];
  text: string;
  location: Position;
}
