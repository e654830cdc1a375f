// The simulator's part of the public API.

import type { Message, RunOptions } from "../types.js";

export interface SimulateOptions extends Omit<RunOptions, "timeoutMs" | "signal"> {
  /** For variables and the heap; 256 MiB by default. */
  maxMemoryBytes?: number;
  /** For going back; 64 MiB by default. Past it, the oldest moments can no longer be reached. */
  maxHistoryBytes?: number;
}

/** A program on a simulated processor. It runs in the caller's thread, and is freed when nothing refers to it. */
export interface Machine {
  state(): State;
  /** The state, and all else that a debugger shows. */
  inspect(): Inspection;
  /** Runs so many instructions, 1 by default. Null if the program can go on. */
  step(count?: number): Stop | null;
  /** Undoes so many instructions, 1 by default, with their input and output. */
  back(count?: number): void;
  /**
   * If the last call ended at `maxSteps` and the machine has not moved since, this goes on with the same `until`.
   * @throws {RangeError} If a breakpoint names a function or a line that has no code.
   */
  run(limits?: RunLimits): Stop;
  /** The same, backwards. It gives `limit` at the earliest moment that is remembered. */
  runBack(limits?: RunLimits): Stop;
  /** @throws {RangeError} Where nothing is mapped. */
  read(address: bigint, length: number): Uint8Array;
  /** How many instructions have run. A call of the C library counts as one. */
  readonly executed: number;
  /** What the program has written by now. */
  readonly stdout: string;
  readonly stderr: string;
  /** A copy of the files, as they are at the furthest moment that has been reached. */
  readonly files: Record<string, Uint8Array>;
  /** From compiling. */
  readonly warnings: Message[];
}

export interface RunLimits {
  maxSteps?: number;
  breakpoints?: readonly Breakpoint[];
  /** Also stops at another `line`; at one that is not in a function that this one calls (`over`); or `out` of it. */
  until?: "line" | "over" | "out";
}

export type Breakpoint = { address: bigint } | { function: string } | { file?: string; line: number };

export type Stop =
  /** `result` is what an entry other than `main` returned. */
  | { reason: "exit"; exitCode: number; result?: number | bigint }
  | { reason: "fault"; message: Message }
  | { reason: "limit" | "breakpoint" | "arrived" };

export interface CodePlace {
  file: string;
  line: number;
  column: number;
}

export interface State {
  executed: number;
  pc: bigint;
  stackPointer: bigint;
  /** These three are of the next instruction. In the C library, it has no text and no location. */
  function: string;
  text: string;
  location: CodePlace | null;
  /** By full name: `rdi`, `x0`, `r0`. */
  registers: Record<string, bigint>;
  flags: Record<string, boolean>;
  /** Innermost first, ending at the entry. */
  frames: CallFrame[];
}

export interface CallFrame {
  function: string;
  /** Of its next instruction, or of the call that it waits for. */
  location: CodePlace | null;
  /** The stack pointer before the call. */
  base: bigint;
  /** What the call gave it, whatever has become of that since. */
  returnAddress: bigint;
}

/** A variable, a part of a frame, or a block of the heap. */
export interface MemoryPart {
  /** `global`, `heap`, `local`, `canary`, `return-address`, `saved`, `spill`, `temporary` or `outgoing`. */
  kind: string;
  /** Of the variable or the saved register; else empty. */
  name: string;
  address: bigint;
  size: number;
  /** What it or its elements are. */
  format: "integer" | "float" | "pointer" | "bytes";
  /** The lengths of an array, outermost first. */
  lengths: number[];
  /** Whether a canary or a return address no longer holds what it was given. */
  overwritten: boolean;
  /** Where a return address leads, in words. */
  leads: string | null;
}

export interface Inspection {
  /** With only the 40 innermost frames. */
  state: State;
  /** What the next instruction does, with its values. Code is quoted in backticks. */
  sentence: string;
  /** Set once the program has ended. */
  stop: Stop | null;
  /** How many frames there are. */
  depth: number;
  /** The first value of `executed` that can be gone back to, and the greatest that there has been. */
  earliest: number;
  furthest: number;
  /** `holds` is the variable whose value the last 200 instructions have put there, if they have. */
  registers: { name: string; bits: number; holds: string | null }[];
  /** The parts of each of the state's frames, from the top down. */
  frames: MemoryPart[][];
  globals: MemoryPart[];
  /** The first 100 blocks that are in use, each with all its room. */
  heap: MemoryPart[];
  /** The function at hand, or 400 instructions of it, with how often each has run. */
  code: { address: bigint; text: string; location: CodePlace; count: number }[];
  /** Every line that has code, with how many of its instructions have run. */
  lines: { file: string; line: number; count: number }[];
}
