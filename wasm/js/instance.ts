// Owns the one WebAssembly instance: makes it on demand, and replaces it after a crash.

import * as glue from "../pkg/lowerdeck.js";
import { checkOptions } from "./options.js";
import type { InitializeOptions, Message, Verdict } from "./types.js";

/** What every export of the module returns. */
export type Reply<T> = { Ok: T } | { Err: Verdict };

/**
 * How an entry point gets the module.
 * @internal
 */
export interface Loader {
  load(url?: string | URL): Promise<WebAssembly.Module>;
  loadNow(): WebAssembly.Module;
}

/** An instance's memory never shrinks, so one that has grown past this is dropped. */
const MAX_KEPT_BYTES = 128 << 20;

let loader: Loader;
let compiled: WebAssembly.Module | undefined;
let loading: Promise<void> | undefined;

/** @internal */
export function setLoader(chosen: Loader): void {
  loader = chosen;
}

async function start({ wasmURL, wasmModule }: InitializeOptions): Promise<void> {
  const module = compiled ?? wasmModule ?? (await loader.load(wasmURL));
  glue.initSync({ module });
  compiled = module;
}

/** Loads the compiler. Needed before anything else in a browser, and optional in Node. May be called again. */
export async function initialize(options: InitializeOptions = {}): Promise<void> {
  checkOptions("initialize", options);
  return (loading ??= start(options).catch((error: unknown) => {
    loading = undefined;
    throw error;
  }));
}

function explain(crash: unknown): Message {
  // A panic throws its message, so a bare abort is a failed allocation.
  if (crash instanceof WebAssembly.RuntimeError && /unreachable/i.test(crash.message)) {
    const notes = ["split the module, or use the native command"];
    return { id: "limit", text: "the compiler ran out of memory", location: null, notes };
  }
  const text = `internal compiler error: ${crash instanceof Error ? crash.message : String(crash)}`;
  const notes = ["this is a bug in lowerdeck; please report it with this input"];
  return { id: "internal", text, location: null, notes };
}

/**
 * Calls into the module. A crash becomes an error, and the next call gets a new instance.
 * @internal
 */
export function call<T>(operation: (exports: typeof glue) => unknown): Reply<T> {
  const { memory } = glue.initSync({ module: (compiled ??= loader.loadNow()) });
  try {
    const reply = operation(glue) as Reply<T>;
    if (memory.buffer.byteLength > MAX_KEPT_BYTES) glue.__wbg_reset_state();
    return reply;
  } catch (crash) {
    glue.__wbg_reset_state();
    return { Err: { errors: [explain(crash)], warnings: [] } };
  }
}

/**
 * Calls into the module and, if that succeeds, gives the caller the instance for good. The next call gets a new one.
 * @internal
 */
export function callAndKeep<T>(operation: (exports: typeof glue) => unknown): [Reply<T>, glue.InitOutput] {
  const instance = glue.initSync({ module: (compiled ??= loader.loadNow()) });
  const reply = call<T>(operation);
  if ("Ok" in reply && glue.initSync({ module: compiled }) === instance) glue.__wbg_reset_state();
  return [reply, instance];
}
