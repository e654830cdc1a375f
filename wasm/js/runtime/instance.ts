// A module's instance on the caller's thread, for the caller to call into.

import { guardExports } from "./guards.js";
import { Host } from "./host.js";
import { Exit } from "./libc/process.js";
import type { Report } from "./protocol.js";
import { surroundingsOf } from "./surroundings.js";
import type { Imports, Instance, LoadOptions } from "./types.js";

/** Thrown by a call into an instance whose program calls `exit` or `abort`, or does not catch an exception. */
export class ExitError extends Error {
  override readonly name = "ExitError";

  constructor(
    /** As `run` gives it. */
    readonly exitCode: number,
    reason = "",
  ) {
    super(reason.trimEnd() || `the program exited with code ${exitCode}`);
  }
}

/**
 * @throws {Stop} If it needs an import that nobody has.
 * @internal
 */
export async function hostInstance(
  module: WebAssembly.Module,
  imports: Imports,
  options: LoadOptions,
): Promise<Instance> {
  const kept = { stdout: "", stderr: "" };
  const report = (report: Report) => {
    if (!("text" in report)) return;
    const listener = report.kind === "stdout" ? options.onStdout : options.onStderr;
    if (listener) listener(report.text);
    else kept[report.kind] += report.text;
  };
  const host = new Host(module, surroundingsOf(options, options.onStdout && { maxOutputBytes: Infinity }), report);
  const { process } = host;
  const instance = await WebAssembly.instantiate(module, host.link(imports));
  process.attach(instance.exports);
  guardExports(instance, {
    settle(error) {
      const ending = host.settle(error);
      return ending instanceof Exit ? new ExitError(ending.code, ending.reason) : ending;
    },
    finish: () => process.streams.flush(),
  });
  (instance.exports["__wasm_call_ctors"] as (() => void) | undefined)?.();
  return Object.defineProperties(instance, {
    stdout: { get: () => kept.stdout },
    stderr: { get: () => kept.stderr },
    files: { get: () => process.files.snapshot() },
  }) as Instance;
}
