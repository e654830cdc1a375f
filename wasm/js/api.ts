// The whole public API. The entry points add only a way to load the module.

export { initialize } from "./instance.js";
export { LowerdeckError, formatMessages } from "./messages.js";
export { compile, optimize, parse, rules, trace, verify } from "./operations.js";
export { RunError, instantiate, run } from "./running.js";
export { simulate } from "./simulation/machine.js";
export type * from "./types.js";

/** The version of this package. */
export const version: string = "0.1.0";
