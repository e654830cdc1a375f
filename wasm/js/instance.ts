// Owns the one WebAssembly instance: makes it on demand, and replaces it after a crash.

import * as glue from "../pkg/lowerdeck.js";
import { LowerdeckError } from "./messages.js";
import type { InitializeOptions, Verdict } from "./types.js";

/** What every export of the module returns. */
export type Reply<T> = { Ok: T } | { Err: Verdict };

/** How an entry point gets the module. */
export interface Loader {
  load(url?: string | URL): Promise<WebAssembly.Module>;
  loadNow(): WebAssembly.Module;
}

let loader: Loader;
let compiled: WebAssembly.Module | undefined;
let loading: Promise<void> | undefined;

export function setLoader(chosen: Loader): void {
  loader = chosen;
}

async function start({ wasmURL, wasmModule }: InitializeOptions): Promise<void> {
  const module = compiled ?? wasmModule ?? (await loader.load(wasmURL));
  glue.initSync({ module });
  compiled = module;
}

/** Loads the compiler. Needed before anything else in a browser, and optional in Node. May be called again. */
export function initialize(options: InitializeOptions = {}): Promise<void> {
  return (loading ??= start(options).catch((error: unknown) => {
    loading = undefined;
    throw error;
  }));
}

/**
 * Calls into the module. A crash becomes an `internal` error, and the next call gets a new instance.
 * @internal
 */
export function call<T>(operation: (exports: typeof glue) => unknown): Reply<T> {
  glue.initSync({ module: (compiled ??= loader.loadNow()) });
  try {
    return operation(glue) as Reply<T>;
  } catch (crash) {
    glue.discard();
    const text = `internal compiler error: ${crash instanceof Error ? crash.message : String(crash)}`;
    const notes = ["this is a bug in lowerdeck; please report it with this input"];
    return { Err: { errors: [{ id: "internal", text, location: null, notes }], warnings: [] } };
  }
}

export function unwrap<T>(reply: Reply<T>): T {
  if ("Err" in reply) throw new LowerdeckError(reply.Err);
  return reply.Ok;
}
