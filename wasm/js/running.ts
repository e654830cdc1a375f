// Compiles a module to WebAssembly and runs it: as an instance that the caller calls, or as a program to its end.

import { decode, filesOf } from "./input.js";
import { initialize } from "./instance.js";
import { LowerdeckError } from "./messages.js";
import { compile } from "./operations.js";
import { checkOptions } from "./options.js";
import { execute } from "./runtime/execute.js";
import { hostInstance } from "./runtime/instance.js";
import { Stop } from "./runtime/libc/process.js";
import { PAGE_BYTES, STACK_BYTES, describe, initialPages } from "./runtime/program.js";
import { entryNames, type Failure, type Job, type Report } from "./runtime/protocol.js";
import { checkImports, limit, surroundingsOf } from "./runtime/surroundings.js";
import { startJob, type Listener } from "./threads.js";
import type {
  Imports,
  Input,
  Instance,
  InstantiateOptions,
  Location,
  Options,
  RunOptions,
  RunResult,
  Verdict,
} from "./types.js";

/** Timers fire at once for any longer delay. */
const LONGEST_DELAY_MS = 2 ** 31 - 1;

/** Why a program could not start or did not finish. Its one error has the line, if the program was at one. */
export class RunError extends LowerdeckError {
  /** What the program had written by then. */
  readonly stdout: string;
  readonly stderr: string;

  constructor(verdict: Verdict, { stdout, stderr }: { stdout: string; stderr: string }) {
    super(verdict);
    this.stdout = stdout;
    this.stderr = stderr;
  }
}

/** A module counts its lines through all of its inputs, as if they were one file. */
function locate(line: number, input: Input, options: Options): Location | null {
  for (const { filename, source } of filesOf(input, options)) {
    const lines = decode(source).split(/\r?\n/);
    const lineText = lines[line - 1];
    if (lineText !== undefined) {
      const column = lineText.length - lineText.trimStart().length + 1;
      return { file: filename, line, column, length: lineText.trim().length, lineText };
    }
    line -= lines.length;
  }
  return null;
}

function verdictOf({ id, text, line, origin, notes = [] }: Failure, input: Input, options: Options): Verdict {
  const location = line === undefined ? null : locate(line, input, options);
  const located = location ? text.replace(`on line ${line}`, `on line ${location.line}`) : text;
  const from = origin ? [`it comes from ${origin.file}:${origin.line}:${origin.column}`] : [];
  return {
    errors: [{ id, text: located, location, ...(origin && { origin }), notes: [...from, ...notes] }],
    warnings: [],
  };
}

async function build(source: Input, options: Options, target: string) {
  await initialize();
  const { features, optLevel, selector, filename, flags, language, headers, defines } = options;
  const common = { features, optLevel, selector, filename, flags, language, headers, defines };
  const chosen = options.target?.startsWith("wasm32") ? options.target : target;
  const { bytes } = compile(source, { ...common, target: chosen, emit: "wasm" });
  return { bytes, module: await WebAssembly.compile(bytes as BufferSource) };
}

/**
 * Compiles a module and instantiates it. What it declares but does not define comes from `imports.env`, or else from
 * the C library. Its external definitions and `memory` are exports.
 * @throws {LowerdeckError} If it does not compile, or imports are missing.
 */
export async function instantiate(
  source: Input,
  imports: Imports = {},
  options: InstantiateOptions = {},
): Promise<Instance> {
  checkOptions("instantiate", options);
  checkImports("instantiate", imports);
  const { module } = await build(source, options, "wasm32");
  try {
    return await hostInstance(module, imports, options);
  } catch (error) {
    throw error instanceof Stop ? new LowerdeckError(verdictOf(error.failure, source, options)) : error;
  }
}

/**
 * Compiles a program and runs it in a worker, with a C library.
 * @throws {LowerdeckError} If it does not compile.
 * @throws {RunError} If it lacks externals, traps or goes over a limit.
 */
export async function run(source: Input, options: RunOptions = {}): Promise<RunResult> {
  checkOptions("run", options);
  const { entry = "main", signal, imports } = options;
  const surroundings = surroundingsOf(options);
  const timeoutMs = limit("timeoutMs", options.timeoutMs, Infinity);
  checkImports("run", imports);
  if (imports && (signal || options.timeoutMs !== undefined)) {
    throw new TypeError(
      "with `imports` the program runs on this thread, where `timeoutMs` and `signal` cannot stop it",
    );
  }
  signal?.throwIfAborted();
  const flags = ["-trap-on-null", ...entryNames(entry).map((name) => `-entry=${name}`), ...(options.flags ?? [])];
  // IR that names no layout was most likely printed for a 64-bit machine.
  const { bytes, module } = await build(source, { ...options, flags }, "wasm32-lp64");
  signal?.throwIfAborted();
  const output = { stdout: "", stderr: "" };
  const errorOf = (failure: Failure) => new RunError(verdictOf(failure, source, options), output);
  const variableBytes = (initialPages(bytes) - 1) * PAGE_BYTES - STACK_BYTES - describe(module).guardBytes;
  if (variableBytes > surroundings.maxMemoryBytes) {
    const text = `the variables are over the memory limit of ${surroundings.maxMemoryBytes} bytes`;
    throw errorOf({ id: "limit", text });
  }
  const job: Job = { ...surroundings, module, entry };

  return new Promise((resolve, reject) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let isOver = false;
    let hasEnded = false;
    const end = <T>(settle: (value: T) => void, value: T) => {
      isOver = true;
      release?.(hasEnded);
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
      settle(value);
    };
    const cancel = () => end(reject, signal?.reason);
    const fail = (failure: Failure) => end(reject, errorOf(failure));
    const handle = (report: Report) => {
      hasEnded = report.kind === "failure" || report.kind === "exit";
      if (report.kind === "failure") return fail(report.failure);
      if (report.kind === "exit") {
        const { exitCode, result, files } = report;
        const hasFiles = options.files !== undefined || Object.keys(files).length > 0;
        return end(resolve, {
          ...output,
          exitCode,
          ...(result !== undefined && { result }),
          ...(hasFiles && { files }),
        });
      }
      if (report.kind !== "started") {
        output[report.kind] += report.text;
        return (report.kind === "stdout" ? options.onStdout : options.onStderr)?.(report.text);
      }
      if (timeoutMs > LONGEST_DELAY_MS) return;
      timer = setTimeout(() => fail({ id: "timeout", text: `over the time limit of ${timeoutMs} ms` }), timeoutMs);
    };
    const listener: Listener = {
      onReport(report) {
        try {
          if (!isOver) handle(report);
        } catch (error) {
          end(reject, error);
        }
      },
      onError: (text) => fail({ id: "internal", text: `the worker failed: ${text}` }),
    };
    const release = imports ? undefined : startJob(job, listener);
    if (imports) execute(job, handle, { imports }).catch(reject);
    signal?.addEventListener("abort", cancel);
  });
}
