// Compiles a program for a processor, and runs its bytes on a simulated one.

import { packInput } from "../input.js";
import { callAndKeep, initialize } from "../instance.js";
import { unwrap } from "../messages.js";
import { checkOptions } from "../options.js";
import { RunError } from "../running.js";
import { blocksIn } from "../runtime/libc/heap.js";
import { Stop as Refusal } from "../runtime/libc/process.js";
import { checkImports, limit, surroundingsOf } from "../runtime/surroundings.js";
import type { Input, Message } from "../types.js";
import { Engine } from "./engine.js";
import { Host, type Interface } from "./host.js";
import type { Breakpoint, Inspection, Machine, MemoryPart, RunLimits, SimulateOptions, State, Stop } from "./types.js";
import { blockOf, inspectionOf, stateOf, type RawInspection, type RawState } from "./views.js";

const DEFAULT_MEMORY_BYTES = 256 << 20;
const DEFAULT_HISTORY_BYTES = 64 << 20;
const MAX_BLOCKS = 100;

/** These two by their numbers in the core. */
const STRIDES = [undefined, "line", "over", "out"];
const EVENTS = ["limit", "breakpoint", "arrived", "library", "ended"] as const;

function count(name: string, value: number | undefined, otherwise: number): number {
  return Math.floor(limit(name, value, otherwise));
}

function spell(breakpoint: Breakpoint): string {
  if ("address" in breakpoint) return `a${BigInt.asUintN(64, BigInt(breakpoint.address))} `;
  if ("function" in breakpoint) return `f0 ${breakpoint.function.replaceAll("\0", "")}`;
  if (Number.isInteger(breakpoint.line))
    return `l${breakpoint.line >>> 0} ${breakpoint.file?.replaceAll("\0", "") ?? ""}`;
  throw new TypeError("a breakpoint needs an `address`, a `function` or a `line`");
}

class Simulation implements Machine {
  readonly #engine: Engine;
  readonly #host: Host;
  /** Where a stride was cut short, and which it was. */
  #unfinished: [executed: number, stride: number] | undefined;

  constructor(
    engine: Engine,
    host: Host,
    readonly warnings: Message[],
  ) {
    this.#engine = engine;
    this.#host = host;
    this.step(0);
  }

  get executed(): number {
    return this.#engine.exports.machineExecuted();
  }

  get stdout(): string {
    return this.#host.output.stdout.slice(0, this.#engine.exports.machineMark(0));
  }

  get stderr(): string {
    return this.#host.output.stderr.slice(0, this.#engine.exports.machineMark(1));
  }

  get files(): Record<string, Uint8Array> {
    return this.#host.process.files.snapshot();
  }

  state(): State {
    return stateOf(this.#engine.json<RawState>(this.#engine.exports.machineState()));
  }

  inspect(): Inspection {
    const engine = this.#engine;
    const heap: MemoryPart[] = [];
    for (const block of blocksIn(this.#host.process, this.#host.heapStart, engine.exports.machineMark(2))) {
      if (heap.push(blockOf(block)) === MAX_BLOCKS) break;
    }
    return { ...inspectionOf(engine.json<RawInspection>(engine.exports.machineInspect())), heap, stop: this.#end() };
  }

  read(address: bigint, length: number): Uint8Array {
    const bytes = count("length", length, 0);
    const start = this.#engine.place(Number(address), bytes);
    if (start === 0) throw new RangeError(`the ${bytes} bytes at 0x${address.toString(16)} are not all mapped`);
    return new Uint8Array(this.#engine.exports.memory.buffer, start, bytes).slice();
  }

  step(steps?: number): Stop | null {
    const stop = this.run({ maxSteps: count("count", steps, 1) });
    return stop.reason === "limit" ? null : stop;
  }

  back(steps?: number): void {
    this.#unfinished = undefined;
    this.#engine.exports.machineGoBack(Math.max(0, this.executed - count("count", steps, 1)));
  }

  run(limits: RunLimits = {}): Stop {
    const { exports } = this.#engine;
    const [stride, steps] = this.#prepare(limits);
    const start = this.executed;
    if (this.#unfinished?.[0] !== start || this.#unfinished[1] !== stride) exports.machineAim(stride);
    let event;
    while ((event = EVENTS[exports.machineRun(start + steps)]) === "library") this.#host.answer();
    this.#unfinished = event === "limit" && stride !== 0 ? [this.executed, stride] : undefined;
    return this.#stop(event);
  }

  runBack(limits: RunLimits = {}): Stop {
    const [stride, steps] = this.#prepare(limits);
    this.#unfinished = undefined;
    return this.#stop(EVENTS[this.#engine.exports.machineRunBack(stride, Math.max(0, this.executed - steps))]);
  }

  #prepare({ maxSteps, breakpoints = [], until, ...others }: RunLimits): [stride: number, steps: number] {
    const [unknown] = Object.keys(others);
    if (unknown)
      throw new TypeError(`there is no limit \`${unknown}\`; they are \`maxSteps\`, \`breakpoints\` and \`until\``);
    const stride = STRIDES.indexOf(until);
    if (stride < 0) throw new RangeError('`until` must be "line", "over" or "out"');
    this.#engine.send(new TextEncoder().encode(breakpoints.map(spell).join("\0")));
    const idle = breakpoints[this.#engine.exports.machineBreakpoints()];
    if (idle) throw new RangeError(`no code is at the breakpoint ${JSON.stringify(idle)}`);
    return [stride, count("maxSteps", maxSteps, Infinity)];
  }

  #stop(event: (typeof EVENTS)[number] | undefined): Stop {
    const isPause = event === "breakpoint" || event === "arrived";
    return (event === "ended" && this.#end()) || { reason: isPause ? event : "limit" };
  }

  #end(): Stop | null {
    const end = this.#engine.json<{ Ok: number } | { Err: Message } | null>(this.#engine.exports.machineEnd());
    if (!end || "Err" in end) return end && { reason: "fault", message: end.Err };
    const { result } = this.#host;
    return { reason: "exit", exitCode: end.Ok, ...(result !== undefined && { result }) };
  }
}

/**
 * Compiles a program for a native target and loads it, with `run`'s C library. It waits at its first instruction.
 * @throws {LowerdeckError} If it does not compile.
 * @throws {RunError} If it cannot start.
 */
export async function simulate(source: Input, options: SimulateOptions = {}): Promise<Machine> {
  checkOptions("simulate", options);
  const { entry = "main", onStdout, onStderr } = options;
  const settings = {
    ...surroundingsOf(options, { maxMemoryBytes: DEFAULT_MEMORY_BYTES }),
    imports: checkImports("simulate", options.imports),
    maxHistoryBytes: limit("maxHistoryBytes", options.maxHistoryBytes, DEFAULT_HISTORY_BYTES),
  };
  await initialize();
  const [bytes, packed] = packInput(source, options);
  const [reply, instance] = callAndKeep<string>((exports) => exports.simulate(bytes, { ...packed, function: entry }));
  const program = JSON.parse(unwrap(reply)) as Interface;
  const engine = new Engine(instance);
  try {
    const host = new Host(engine, program, { ...settings, entry, onStdout, onStderr });
    return new Simulation(engine, host, program.warnings);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { id, text, notes = [] } = error.failure;
    const errors = [{ id, text, location: null, notes }];
    throw new RunError({ errors, warnings: program.warnings }, { stdout: "", stderr: "" });
  }
}
