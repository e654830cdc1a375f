// The shapes that cross the public API. All are plain data: they survive `postMessage` and need no freeing.

import type { HostOptions, Imports, LoadOptions, Source, WasmModule } from "./runtime/types.js";
import type { Step } from "./trace.js";

export type * from "./outline.js";
export type { HostOptions, Imports, Instance, ProgramMemory, Source } from "./runtime/types.js";
export type * from "./simulation/types.js";
export type * from "./trace.js";

/** C or LLVM IR: one source, or several, which are linked into one module. */
export type Input = Source | readonly { filename: string; source: Source }[];

export interface InitializeOptions {
  /** Where `lowerdeck.wasm` is, if not beside the package's code. */
  wasmURL?: string | URL;
  /** The module, already compiled. */
  wasmModule?: WasmModule;
}

export interface Options {
  /** An architecture or a triple. By default the module's own, or else x86-64. */
  target?: "x86_64" | "aarch64" | "armv7" | "riscv32" | "riscv64" | "wasm32" | (string & {});
  /** Features to add or remove, such as `+avx2`. */
  features?: readonly string[];
  /** 2 by default. */
  optLevel?: 0 | 1 | 2 | 3;
  /** How IR becomes machine IR. */
  selector?: "global" | "dag";
  /** The name that messages give the input. */
  filename?: string;
  /** Of every input. By default C if its name ends in `.c`, and else LLVM IR. */
  language?: "llvm" | "c";
  /** What `#include` can find besides the built-in headers, by path. */
  headers?: Readonly<Record<string, Source>>;
  /** Macros for C, each with its value. */
  defines?: Readonly<Record<string, string>>;
  /** Command-line flags that say how to compile, such as `-x86-asm-syntax=intel`. They override the other options. */
  flags?: readonly string[];
}

export interface OptimizeOptions extends Options {
  /** In order; `["mem2reg", "instcombine"]` by default. */
  passes?: readonly Pass[];
}

export interface CompileOptions extends Options {
  /** `"assembly"` by default. `"wasm"` is a module that runs as it is, and makes the target wasm32. */
  emit?: "assembly" | "object" | "wasm";
  /** With `emit: "wasm"`. A string is the URL by which the module names it; `true` means `NAME.wasm.map` for `NAME.c`. */
  sourceMap?: boolean | string;
}

export interface InstantiateOptions extends Options, LoadOptions {}

export interface RunOptions extends Options, HostOptions {
  /** The function to call; `"main"` by default. */
  entry?: string;
  /**
   * For `main`, the command line after the program's name. For another entry, its arguments. A string is read by its
   * parameter's type: as a `char *`, or as a number such as `-7`, `'A'`, `true` or `1.5f`.
   */
  args?: readonly (string | number | bigint | boolean)[];
  /** What the C library lacks or should leave to the caller. With these, the program runs on the caller's thread. */
  imports?: Imports;
  /** Counted from the program's start. No limit by default. */
  timeoutMs?: number;
  /** Stops the program, and rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface RunResult {
  stdout: string;
  stderr: string;
  /** From 0 to 255: what `main` returned or `exit` was given, or 134 after `abort`. */
  exitCode: number;
  /** What the entry returned, if anything. An `i64` is a `bigint`. */
  result?: number | bigint;
  /** The files as the program left them, if it was given any or left any. */
  files?: Record<string, Uint8Array>;
}

export interface TraceOptions extends Options {
  /** The function to follow; by default the first. */
  function?: string;
}

/** A stretch of one source line. Lines and columns count from 1; columns and lengths are in UTF-16 units. */
export interface Location {
  file: string;
  line: number;
  column: number;
  length: number;
  /** The whole line, without its line break. */
  lineText: string;
}

/** Where a `!dbg` points, in the source that the IR was made from. */
export interface Origin {
  file: string;
  line: number;
  column: number;
}

/** The kinds of problem. The last three come only from running a program. */
export type MessageId =
  | "usage"
  | "not-ir"
  | "syntax"
  | "undefined"
  | "redefined"
  | "type-mismatch"
  | "invalid"
  | "limit"
  | "unsupported"
  | "target-mismatch"
  | "suspect"
  | "internal"
  | "missing-external"
  | "trap"
  | "timeout";

/** An error or a warning. */
export interface Message {
  id: MessageId;
  text: string;
  /** Null if the problem is with the options or the input as a whole. */
  location: Location | null;
  /** For a running program that stopped: the innermost `!dbg` on its stack. */
  origin?: Origin;
  /** Related places and ways forward. */
  notes: string[];
  fix?: Fix;
}

/** A change that mends an error. */
export interface Fix {
  /**
   * `declaration`: add `text` to the module as a line. `feature`: add it to `features`. `target`: make it the `target`.
   * `include`: add it to the top of the C file as a line. Later releases may add kinds.
   */
  kind: string;
  text: string;
}

export interface Verdict {
  /** Empty if all went well. */
  errors: Message[];
  warnings: Message[];
}

export interface Output {
  /** The contents of the file. */
  bytes: Uint8Array;
  /** The same as text, if it is assembly. */
  text?: string;
  /** JSON, if the options ask for it. */
  sourceMap?: string;
  warnings: Message[];
}

export interface Optimized {
  /** The module in LLVM 22's syntax. */
  text: string;
  /** The rewrites, function by function. */
  steps: Step[];
  warnings: Message[];
}

export interface Rule {
  /** Stable across releases. */
  id: string;
  stage: string;
  summary: string;
  /** Whether `-disable-rule` may name it. */
  optional: boolean;
  /** For a fold of the combiner, a sketch of the rewrite. */
  shape: string | null;
  /** For a fold of the combiner, what must hold, as a clause. */
  when: string | null;
}

/** A pass on IR. `default<O2>` is the whole optimiser. */
export type Pass =
  | "verify"
  | "default<O2>"
  | "mem2reg"
  | "instcombine"
  | "simplifycfg"
  | "inline"
  | "sroa"
  | "sccp"
  | "gvn"
  | "constraint-elimination"
  | "tailcallelim"
  | "loop-rotate"
  | "licm"
  | "loop-unroll"
  | "dse"
  | "adce"
  | "indvars"
  | "tail-calls";
