// Compiles IR to WebAssembly and runs it: in the caller's thread with its own imports, or as a program in a worker.

import { filesOf } from "./input.js";
import { initialize } from "./instance.js";
import { LowerdeckError } from "./messages.js";
import { compile } from "./operations.js";
import { checkOptions } from "./options.js";
import { PAGE_BYTES, STACK_BYTES, describe, initialPages } from "./runtime/program.js";
import { missingExternals, type Failure, type Job, type Report } from "./runtime/protocol.js";
import type { Input, Location, Options, RunOptions, RunResult, Source, Verdict } from "./types.js";
import { restoreStackOnThrow } from "./unwinding.js";

const DEFAULT_MEMORY_BYTES = 1 << 30;
/** @internal */
export const DEFAULT_OUTPUT_BYTES = 16 << 20;
/** Timers fire at once for any longer delay. */
const LONGEST_DELAY_MS = 2 ** 31 - 1;

/**
 * Starts a worker on a job, and returns how to end it.
 * @internal
 */
export type Spawn = (job: Job, onReport: (report: Report) => void, onError: (text: string) => void) => () => void;

let spawn: Spawn;

/** @internal */
export function setSpawn(chosen: Spawn): void {
  spawn = chosen;
}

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

function decode(source: Source): string {
  if (typeof source === "string") return source;
  const [first, second] = source;
  const order = first === 0xff || second === 0 ? "utf-16le" : first === 0xfe || first === 0 ? "utf-16be" : "utf-8";
  return new TextDecoder(order).decode(source);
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

function verdictOf({ id, text, line, notes = [] }: Failure, input: Input, options: Options): Verdict {
  const location = line === undefined ? null : locate(line, input, options);
  const located = location ? text.replace(`on line ${line}`, `on line ${location.line}`) : text;
  return { errors: [{ id, text: located, location, notes }], warnings: [] };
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
 * Compiles a module and instantiates it. What it declares but does not define comes from `imports.env`: a function,
 * or the address of a variable. Its external definitions and `memory` are exports.
 * @throws {LowerdeckError} If it does not compile, or imports are missing.
 */
export async function instantiate(
  source: Input,
  imports: WebAssembly.Imports = {},
  options: Options = {},
): Promise<WebAssembly.Instance> {
  checkOptions("instantiate", options);
  const [stray] = Object.entries(imports).find(([, values]) => values !== undefined && Object(values) !== values) ?? [];
  if (stray !== undefined) {
    throw new TypeError(`\`imports.${stray}\` must be an object; options are the third argument of \`instantiate\``);
  }
  const { module } = await build(source, options, "wasm32");
  const missing = WebAssembly.Module.imports(module)
    .filter((wanted) => imports[wanted.module]?.[wanted.name] === undefined)
    .map((wanted) => (wanted.module === "env" ? wanted.name : `${wanted.module}.${wanted.name}`));
  if (missing.length > 0) {
    throw new LowerdeckError(verdictOf(missingExternals(missing, "pass them in `imports.env`"), source, options));
  }
  const instance = await WebAssembly.instantiate(module, imports);
  restoreStackOnThrow(instance);
  (instance.exports["__wasm_call_ctors"] as (() => void) | undefined)?.();
  return instance;
}

/** @internal */
export function limit(name: string, value: number | undefined, otherwise: number): number {
  if (value === undefined || (typeof value === "number" && value >= 0)) return value ?? otherwise;
  throw new RangeError(`\`${name}\` must be a number that is not negative`);
}

/**
 * Compiles a program and runs it in a worker, with a small C library.
 * @throws {LowerdeckError} If it does not compile.
 * @throws {RunError} If it lacks externals, traps or goes over a limit.
 */
export async function run(source: Input, options: RunOptions = {}): Promise<RunResult> {
  checkOptions("run", options);
  const { entry = "main", args = [], stdin = "", signal } = options;
  if (!Array.isArray(args)) throw new TypeError("`args` must be an array");
  const timeoutMs = limit("timeoutMs", options.timeoutMs, Infinity);
  const maxMemoryBytes = limit("maxMemoryBytes", options.maxMemoryBytes, DEFAULT_MEMORY_BYTES);
  const maxOutputBytes = limit("maxOutputBytes", options.maxOutputBytes, DEFAULT_OUTPUT_BYTES);
  signal?.throwIfAborted();
  // IR that names no layout was most likely printed for a 64-bit machine.
  const flags = ["-trap-on-null", ...(options.flags ?? [])];
  const { bytes, module } = await build(source, { ...options, flags }, "wasm32-lp64");
  signal?.throwIfAborted();
  const output = { stdout: "", stderr: "" };
  const errorOf = (failure: Failure) => new RunError(verdictOf(failure, source, options), output);
  const variableBytes = (initialPages(bytes) - 1) * PAGE_BYTES - STACK_BYTES - describe(module).guardBytes;
  if (variableBytes > maxMemoryBytes) {
    throw errorOf({ id: "limit", text: `the variables are over the memory limit of ${maxMemoryBytes} bytes` });
  }
  const input = typeof stdin === "string" ? new TextEncoder().encode(stdin) : stdin;
  const job = { module, entry, args, stdin: input, maxMemoryBytes, maxOutputBytes };

  return new Promise((resolve, reject) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let isOver = false;
    const end = <T>(settle: (value: T) => void, value: T) => {
      isOver = true;
      stop();
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
      settle(value);
    };
    const cancel = () => end(reject, signal?.reason);
    const fail = (failure: Failure) => end(reject, errorOf(failure));
    const handle = (report: Report) => {
      if (report.kind === "failure") return fail(report.failure);
      if (report.kind === "exit") {
        const { exitCode, result } = report;
        return end(resolve, { ...output, exitCode, ...(result !== undefined && { result }) });
      }
      if (report.kind !== "started") {
        output[report.kind] += report.text;
        return (report.kind === "stdout" ? options.onStdout : options.onStderr)?.(report.text);
      }
      if (timeoutMs > LONGEST_DELAY_MS) return;
      timer = setTimeout(() => fail({ id: "timeout", text: `over the time limit of ${timeoutMs} ms` }), timeoutMs);
    };
    const onReport = (report: Report) => {
      try {
        if (!isOver) handle(report);
      } catch (error) {
        end(reject, error);
      }
    };
    const stop = spawn(job, onReport, (text) => fail({ id: "internal", text: `the worker failed: ${text}` }));
    signal?.addEventListener("abort", cancel);
  });
}
