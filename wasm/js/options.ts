// The options that each function takes. The compiler checks their values; a name that it never reads is caught here.

import { checkNames } from "./runtime/spelling.js";
import { HOSTING, namesOf } from "./runtime/surroundings.js";
import type { CompileOptions, InitializeOptions, OptimizeOptions, Options, TraceOptions } from "./types.js";

const COMMON = namesOf<Options>({
  target: true,
  features: true,
  optLevel: true,
  selector: true,
  filename: true,
  flags: true,
  language: true,
  headers: true,
  defines: true,
});

/** One object may serve all the functions that only compile. */
const COMPILING = [
  ...COMMON,
  ...namesOf<Omit<CompileOptions & OptimizeOptions & TraceOptions, keyof Options>>({
    emit: true,
    sourceMap: true,
    passes: true,
    function: true,
  }),
];

const RUNNING = [...COMMON, ...HOSTING, "entry", "imports"];

const KNOWN = {
  initialize: namesOf<InitializeOptions>({ wasmURL: true, wasmModule: true }),
  verify: COMPILING,
  parse: COMPILING,
  optimize: COMPILING,
  compile: COMPILING,
  trace: COMPILING,
  instantiate: [...COMMON, ...HOSTING],
  run: [...RUNNING, "timeoutMs", "signal"],
  simulate: [...RUNNING, "maxHistoryBytes"],
};

/**
 * @throws {TypeError} If the function has no option of one of these names.
 * @internal
 */
export function checkOptions(taker: keyof typeof KNOWN, options: object): void {
  checkNames(taker, options, KNOWN[taker]);
}
