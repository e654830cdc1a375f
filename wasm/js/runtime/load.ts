// The entry point `lowerdeck/runtime`, which runs a module that was compiled earlier. It reaches no compiler.

import { hostInstance } from "./instance.js";
import { Stop } from "./libc/process.js";
import { checkNames } from "./spelling.js";
import { HOSTING, checkImports } from "./surroundings.js";
import type { Imports, Instance, LoadOptions, WasmModule } from "./types.js";

export { ExitError } from "./instance.js";
export type { HostOptions, Imports, Instance, LoadOptions, ProgramMemory } from "./types.js";

/**
 * Instantiates what `compile` gave for `emit: "wasm"`. What `imports` lacks comes from the C library.
 * @throws {WebAssembly.LinkError} If it needs an import that neither has.
 */
export async function load(
  bytes: Uint8Array | ArrayBuffer | WasmModule,
  imports: Imports = {},
  options: LoadOptions = {},
): Promise<Instance> {
  checkNames("load", options, HOSTING);
  checkImports("load", imports);
  const module = bytes instanceof WebAssembly.Module ? bytes : await WebAssembly.compile(bytes as BufferSource);
  try {
    return await hostInstance(module, imports, options);
  } catch (error) {
    throw error instanceof Stop && error.failure.id === "missing-external"
      ? new WebAssembly.LinkError(error.message)
      : error;
  }
}
