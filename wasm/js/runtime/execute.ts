// Runs one program to its end, on the thread that calls it.

import { readArguments } from "./entry.js";
import { Host } from "./host.js";
import { Exit, Stop, type Process } from "./libc/process.js";
import { coerce, locate } from "./program.js";
import { entryNames, type Failure, type Job, type Report } from "./protocol.js";
import type { Imports } from "./types.js";

/** With less stack than this left, a bad address is taken for an overflow. */
const LOW_STACK_BYTES = 1 << 16;

/** Calls the program's entry, and gives its result or a promise of that. */
export type Call = (entry: CallableFunction, args: (number | bigint)[]) => unknown;

interface Setting {
  call?: Call;
  imports?: Imports;
}

const callDirectly: Call = (entry, args) => entry(...args);

export async function execute(job: Job, report: (report: Report) => void, setting: Setting = {}): Promise<void> {
  const host = new Host(job.module, job, report);
  const { process } = host;
  let outcome: Report;
  try {
    outcome = { kind: "exit", ...(await start(job, host, report, setting)), files: process.files.snapshot() };
  } catch (thrown) {
    const error = host.settle(thrown);
    const isProgramsOwn = [Stop, Exit, WebAssembly.RuntimeError, RangeError].some((kind) => error instanceof kind);
    // What the caller's own function threw is the caller's to catch.
    if (setting.imports && !isProgramsOwn) throw error;
    outcome =
      error instanceof Exit
        ? { kind: "exit", exitCode: error.code, files: process.files.snapshot() }
        : { kind: "failure", failure: explain(error, host) };
  }
  process.streams.close();
  report(outcome);
}

async function start(job: Job, host: Host, report: (report: Report) => void, setting: Setting) {
  const { call = callDirectly, imports = {} } = setting;
  const { process, program } = host;
  const { exports } = await WebAssembly.instantiate(job.module, host.link(imports));
  const entry = entryNames(job.entry)
    .map((name) => exports[name])
    .find((value) => typeof value === "function");
  // An exported function's name is its index.
  const signature = entry && program.functions[Number(entry.name)];
  if (!entry || !signature) {
    const own = Object.keys(exports).filter((name) => typeof exports[name] === "function");
    const notes = own.length > 0 ? [`\`entry\` may be: ${own.slice(0, 20).join(", ")}`] : [];
    throw new Stop({ id: "usage", text: `the module exports no function \`@${job.entry}\``, notes });
  }
  process.attach(exports);
  const isMain = job.entry === "main";
  const args = isMain
    ? [job.args.length + 1, process.newStrings(["main", ...job.args.map(String)]), process.newStrings([])]
    : readArguments(process, job.entry, signature, program.entries.get(Number(entry.name)), job.args);
  report({ kind: "started" });
  (exports["__wasm_call_ctors"] as (() => void) | undefined)?.();
  const values = Array.from(signature.params, (letter, index) => coerce(args[index], letter));
  const result = (await call(entry, values)) as number | bigint | undefined;
  process.complete(process.runExitHandlers());
  return { exitCode: isMain ? Number(coerce(result, "i")) & 0xff : 0, ...(result !== undefined && { result }) };
}

/** Engines word their traps differently, and tell nothing but the words. */
function trapOf(message: string, process: Process): Failure {
  const trap = (cause: string, ...notes: string[]): Failure => ({ id: "trap", text: `trap: ${cause}`, notes });
  if (/call stack|recursion/i.test(message)) {
    return trap(
      "stack overflow",
      "calls went deeper than this JavaScript engine allows, whatever room the program has",
    );
  }
  if (!/bounds/.test(message) || /table|call_indirect/.test(message)) return trap(message);
  if (process.stackLeft() < LOW_STACK_BYTES)
    return trap("stack overflow", "the program's variables have 8 MiB of stack");
  return trap(process.guardBytes > 0 ? "null pointer, or memory access out of bounds" : message);
}

function explain(error: unknown, { program, process }: Host): Failure {
  const { message = String(error), stack = "" } = error instanceof Error ? error : {};
  const failure = error instanceof Stop ? error.failure : trapOf(message, process);
  const place = locate(program, stack);
  if (!place) return failure;
  const { name, line, origin } = place;
  return { ...failure, text: `${failure.text}, in \`@${name}\` on line ${line}`, line, ...(origin && { origin }) };
}
