// The public API that every entry point has. Each adds a way to load the compiler.

export { initialize } from "./instance.js";
export { floatLiteral, stringLiteral } from "./literals.js";
export { LowerdeckError, formatMessages } from "./messages.js";
export { compile, optimize, parse, rules, trace, verify } from "./operations.js";
export { RunError, instantiate, run } from "./running.js";
export { ExitError } from "./runtime/instance.js";
export type * from "./types.js";

/** The version of this package. */
export const version: string = "0.1.0";
