// Answers a machine's calls of the C library, and starts and ends its program. The machine logs each answer, so no call
// is ever made twice and the library never goes back.

import { readArguments } from "../runtime/entry.js";
import { fromBits, toBits } from "../runtime/libc/float.js";
import { Library, type Implementation } from "../runtime/libc/library.js";
import { Exit, Stop, type Calling, type Result } from "../runtime/libc/process.js";
import { coerce, type Entry } from "../runtime/program.js";
import { missingExternals, type Report, type Surroundings } from "../runtime/protocol.js";
import type { Imports, Message } from "../types.js";
import { packNumbers, type Engine } from "./engine.js";
import { SimulatedProcess } from "./process.js";

/** As `core/src/simulate/program.rs` has them. */
export interface Interface {
  triple: string;
  pointerBytes: number;
  functions: { name: string; params: string; result: string; unnamed: [general: number, floats: number] }[];
  variables: string[];
  exports: string[];
  entry: Entry | null;
  warnings: Message[];
}

interface Start {
  heap: number;
  entry: number | null;
  constructors: number[];
  destructors: number[];
}

export interface Settings extends Surroundings {
  entry: string;
  imports: Imports;
  maxHistoryBytes: number;
  onStdout?: (text: string) => void;
  onStderr?: (text: string) => void;
}

/** The kinds of answer, by their numbers. The last four are the ids of failures. */
const REPLIES = ["return", "call", "exit", "trap", "limit", "missing-external", "usage"];
type Reply = [kind: string, contents: Uint8Array];

const FLOAT_BYTES: Record<string, 4 | 8 | undefined> = { f: 4, F: 8, float: 4, double: 8 };

function valueOf(bits: bigint, letter: string): number | bigint {
  const floatBytes = FLOAT_BYTES[letter];
  if (floatBytes) return fromBits(bits, floatBytes);
  return letter === "i" ? Number(BigInt.asIntN(32, bits)) : BigInt.asIntN(64, bits);
}

function bitsOf(value: Result, type: string): bigint {
  const floatBytes = FLOAT_BYTES[type];
  return floatBytes ? toBits(Number(value), floatBytes) : BigInt(coerce(value, "I"));
}

/** What the entry returned, as `run` gives it. */
function resultOf(bits: bigint, { type, passing }: Entry["result"]): number | bigint | undefined {
  if (FLOAT_BYTES[type]) return valueOf(bits, type);
  const width = /^ptr\b/.test(type) ? 32 : Number(type.slice(1));
  if (!(width <= 64)) return undefined;
  const value = passing === "zeroext" || width === 1 ? BigInt.asUintN(width, bits) : BigInt.asIntN(width, bits);
  return width > 32 ? value : Number(value);
}

export class Host {
  readonly process: SimulatedProcess;
  /** Where the program's own blocks begin, after those that hold its arguments. */
  readonly heapStart: number;
  /** All that has been written up to the furthest moment. */
  readonly output = { stdout: "", stderr: "" };
  result: number | bigint | undefined;
  readonly #functions: (Implementation | undefined)[];
  /** By depth, the functions that wait for the program, each with the type of its own result. */
  readonly #waiting: [calling: Calling<Result>, result: string][] = [];
  #returned = 0n;
  #unreported: Extract<Report, { text: string }>[] = [];

  /** @throws {Stop} If the program cannot start. */
  constructor(
    private readonly engine: Engine,
    private readonly program: Interface,
    private readonly settings: Settings,
  ) {
    const report = (report: Report) => "text" in report && this.#unreported.push(report);
    this.process = new SimulatedProcess(engine, settings, program.triple, program.pointerBytes, report);
    const library = new Library(this.process);
    const theirs = (name: string) => {
      const given = Object.hasOwn(settings.imports["env"] ?? {}, name) && settings.imports["env"]?.[name];
      return typeof given === "function" ? this.process.adopt(given as Implementation) : undefined;
    };
    this.#functions = program.functions.map(({ name, params }) => theirs(name) ?? library.find(name, params));
    engine.send(packNumbers(program.variables.map((name) => BigInt(library.variable(name) ?? 0))));
    const length = engine.exports.machineLoad(settings.maxMemoryBytes, settings.maxHistoryBytes);
    const loaded = engine.json<{ Ok: Start } | { Err: Message }>(length);
    if ("Err" in loaded) throw new Stop(loaded.Err);
    this.process.heap.end = loaded.Ok.heap;
    this.process.heapLimit = loaded.Ok.heap + settings.maxMemoryBytes;
    this.process.initialize();
    this.#waiting.push([this.#life(loaded.Ok, this.#arguments(loaded.Ok)), ""]);
    this.#send(this.#resume(0));
    this.heapStart = this.process.heap.end;
  }

  #arguments(start: Start): bigint[] {
    const { process, program } = this;
    const { entry: name, args } = this.settings;
    if (!program.entry || start.entry === null) {
      const notes = program.exports.length > 0 ? [`\`entry\` may be: ${program.exports.slice(0, 20).join(", ")}`] : [];
      throw new Stop({ id: "usage", text: `the module exports no function \`@${name}\``, notes });
    }
    if (name === "main") {
      return [args.length + 1, process.newStrings(["main", ...args.map(String)]), process.newStrings([])].map(BigInt);
    }
    const { params, result } = program.entry;
    const isScalar = result.type === "void" || resultOf(0n, result) !== undefined;
    // One more parameter stands for a result that cannot be given back.
    const letters = "i".repeat(params.length + (isScalar ? 0 : 1));
    const values = readArguments(process, name, { params: letters }, program.entry, args);
    return params.map(({ type, passing }, index) => {
      const bits = bitsOf(values[index], type);
      const extend = passing === "signext" ? BigInt.asIntN : BigInt.asUintN;
      return /^i\d+$/.test(type) ? extend(Number(type.slice(1)), bits) : bits;
    });
  }

  *#life({ constructors, destructors, entry }: Start, args: bigint[]): Calling<Result> {
    const isMain = this.settings.entry === "main";
    this.process.exitHandlers.push(...destructors.reverse().map((pointer) => ({ pointer, args: [] })));
    for (const pointer of constructors) yield { pointer, args: [] };
    const status = yield { pointer: entry ?? 0, args };
    if (!isMain && this.program.entry) this.result = resultOf(this.#returned, this.program.entry.result);
    yield* this.process.runExitHandlers();
    throw new Exit(isMain ? status & 0xff : 0);
  }

  #resume(depth: number): Reply {
    const [calling, result = ""] = this.#waiting[depth] ?? [];
    const next = calling?.next(Number(BigInt.asIntN(32, this.#returned)));
    if (!next || next.done) return ["return", packNumbers([bitsOf(next?.value, result)])];
    return ["call", packNumbers([next.value.pointer, ...next.value.args].map(BigInt))];
  }

  #call(index: number, depth: number, values: bigint[]): Reply {
    const {
      name = "",
      params = "",
      result = "",
      unnamed: [general, floats] = [0, 0],
    } = this.program.functions[index] ?? {};
    const implementation = this.#functions[index];
    if (!implementation || (params + result).includes("L")) throw new Stop(missingExternals([name]));
    const args = Array.from(params, (letter, place) => valueOf(values[place] ?? 0n, letter === "." ? "i" : letter));
    const registers = values.slice(params.length);
    const stack = Number(values[params.length - 1]);
    this.process.rest = {
      stack,
      general: registers.slice(0, general),
      ...(floats > 0 && { floats: registers.slice(general) }),
    };
    const outcome = implementation(...args);
    if (typeof outcome !== "object") return ["return", packNumbers([bitsOf(outcome, result)])];
    this.#waiting[depth] = [outcome, result];
    return this.#resume(depth);
  }

  /** Gives the machine the answer that it waits for. */
  answer(): void {
    const [index = 0n, depth = 0n, ...values] = this.engine.numbers(this.engine.exports.machineRequest());
    const isResuming = index >= this.program.functions.length;
    let reply: Reply;
    try {
      if (isResuming) this.#returned = values[0] ?? 0n;
      reply = isResuming ? this.#resume(Number(depth)) : this.#call(Number(index), Number(depth), values);
    } catch (error) {
      reply = replyTo(error);
    }
    this.#send(reply);
  }

  #send([kind, contents]: Reply): void {
    const { engine, process, output, settings } = this;
    process.streams.flush(kind !== "return" && kind !== "call");
    const reports = this.#unreported.splice(0);
    for (const { kind, text } of reports) output[kind] += text;
    engine.sendWrites([[0, contents], ...process.takeWrites()]);
    engine.exports.machineAnswer(REPLIES.indexOf(kind), output.stdout.length, output.stderr.length, process.heap.end);
    for (const { kind, text } of reports) (kind === "stdout" ? settings.onStdout : settings.onStderr)?.(text);
  }
}

function replyTo(error: unknown): Reply {
  if (error instanceof Exit) return ["exit", packNumbers([BigInt(error.code)])];
  const message = error instanceof Error ? error.message : String(error);
  const { id, text } = error instanceof Stop ? error.failure : { id: "trap", text: `trap: ${message}` };
  return [REPLIES.includes(id) ? id : "trap", new TextEncoder().encode(text)];
}
