// Runs one program to its end, on the thread that calls it.

import { readArguments } from "./entry.js";
import { Library } from "./libc/library.js";
import { Exit, Process, Stop } from "./libc/process.js";
import { coerce, describe, locate, type Program } from "./program.js";
import { missingExternals, type Failure, type Job, type Report } from "./protocol.js";

/** With less stack than this left, a bad address is taken for an overflow. */
const LOW_STACK_BYTES = 1 << 16;

/** Calls the program's entry, and gives its result or a promise of that. */
export type Call = (entry: CallableFunction, args: (number | bigint)[]) => unknown;

const callDirectly: Call = (entry, args) => entry(...args);

export async function execute(job: Job, report: (report: Report) => void, call = callDirectly): Promise<void> {
  // The frames of the C library must not crowd out the program's.
  Object.assign(Error, { stackTraceLimit: 64 });
  const program = describe(job.module);
  const process = new Process(job, program, report);
  let outcome: Report;
  try {
    outcome = { kind: "exit", ...(await start(job, program, process, report, call)) };
  } catch (error) {
    outcome =
      error instanceof Exit
        ? { kind: "exit", exitCode: error.code }
        : { kind: "failure", failure: explain(error, program, process) };
  }
  process.streams.close();
  report(outcome);
}

async function start(job: Job, program: Program, process: Process, report: (report: Report) => void, call: Call) {
  const library = new Library(process);
  const imports: Record<string, Record<string, WebAssembly.ImportValue>> = Object.create(null);
  const missing: string[] = [];
  for (const [index, { module, name, kind }] of WebAssembly.Module.imports(job.module).entries()) {
    const signature = kind === "function" ? program.functions[index] : undefined;
    const value = module !== "env" ? undefined : signature ? library.function(name, signature) : library.variable(name);
    if (value === undefined) missing.push(module === "env" ? name : `${module}.${name}`);
    else (imports[module] ??= Object.create(null) as WebAssembly.ModuleImports)[name] = value;
  }
  if (missing.length > 0) {
    throw new Stop(missingExternals(missing, "define them, or use `instantiate` and pass them as imports"));
  }
  const { exports } = new WebAssembly.Instance(job.module, imports);
  // clang gives `main` another name on wasm if it takes arguments.
  const names = job.entry === "main" ? ["main", "__main_argc_argv"] : [job.entry];
  const entry = names.map((name) => exports[name]).find((value) => typeof value === "function");
  // An exported function's name is its index.
  const signature = entry && program.functions[Number(entry.name)];
  if (!entry || !signature) {
    const own = Object.keys(exports).filter((name) => typeof exports[name] === "function");
    const notes = own.length > 0 ? [`\`entry\` may be: ${own.slice(0, 20).join(", ")}`] : [];
    throw new Stop({ id: "usage", text: `the module exports no function \`@${job.entry}\``, notes });
  }
  process.attach(exports);
  library.initialize();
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
  const trap = (cause: string, ...notes: string[]) => ({ id: "trap", text: `trap: ${cause}`, notes });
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

function explain(error: unknown, program: Program, process: Process): Failure {
  const { message = String(error), stack = "" } = error instanceof Error ? error : {};
  const failure = error instanceof Stop ? error.failure : trapOf(message, process);
  const place = locate(program, stack);
  return place
    ? { ...failure, text: `${failure.text}, in \`@${place.name}\` on line ${place.line}`, line: place.line }
    : failure;
}
