// The worker's side of the Step view: it keeps one machine, and moves it for a moment at a time.

import {
  simulate,
  type Inspection,
  type Machine,
  type MemoryPart,
  type RunLimits,
  type SimulateOptions,
} from "lowerdeck";
import { partText } from "./values";

/** How long a move goes on before the page is shown where it has got to, and how often the clock is read. */
const TURN_MS = 150;
const SLICE_STEPS = 500_000;
const MAX_GLOBALS = 200;

export type Stride = "instruction" | "onwards" | NonNullable<RunLimits["until"]>;
export type Move = { position: number } | { stride: Stride; isBack: boolean };

export type Shown = MemoryPart & { text: string };

export interface Picture extends Omit<Inspection, "frames" | "globals" | "heap"> {
  frames: Shown[][];
  globals: Shown[];
  heap: Shown[];
  globalCount: number;
  stdout: string;
  stderr: string;
  /** Whether the same move must be asked for again. */
  isUnfinished: boolean;
}

let current: { key: string; machine: Machine; lines: Set<number> } | undefined;

/** Says whether there is more to do. */
function slice(machine: Machine, move: Move, breakpoints: { line: number }[]): boolean {
  const before = machine.executed;
  if ("position" in move) {
    if (move.position < before) machine.back(before - move.position);
    const left = Math.max(0, move.position - machine.executed);
    return machine.step(Math.min(left, SLICE_STEPS)) === null && left > SLICE_STEPS;
  }
  const { stride, isBack } = move;
  if (stride === "instruction") {
    if (isBack) machine.back();
    else machine.step();
    return false;
  }
  const until = stride === "onwards" ? undefined : stride;
  if (!isBack) return machine.run({ until, breakpoints, maxSteps: SLICE_STEPS }).reason === "limit";
  // A stride back counts from where it starts, so it cannot be cut up.
  const { reason } = machine.runBack({ until, breakpoints, maxSteps: until ? Infinity : 8 * SLICE_STEPS });
  return reason === "limit" && machine.executed < before && machine.executed > 0;
}

export async function step(source: string, options: SimulateOptions, move: Move, lines: number[]): Promise<Picture> {
  const key = JSON.stringify([source, options], (_, value: unknown) =>
    typeof value === "bigint" ? `${value}` : value,
  );
  if (current?.key !== key) {
    const machine = await simulate(source, options);
    current = { key, machine, lines: new Set(machine.inspect().lines.map(({ line }) => line)) };
  }
  const { machine, lines: withCode } = current;
  const breakpoints = lines.filter((line) => withCode.has(line)).map((line) => ({ line }));
  const deadline = performance.now() + TURN_MS;
  let isUnfinished;
  do isUnfinished = slice(machine, move, breakpoints);
  while (isUnfinished && performance.now() < deadline);
  const { frames, globals, heap, ...rest } = machine.inspect();
  const shown = (part: MemoryPart) => {
    try {
      return { ...part, text: partText(part, (address, length) => machine.read(address, length)) };
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      return { ...part, text: "not mapped" };
    }
  };
  return {
    ...rest,
    frames: frames.map((parts) => parts.map(shown)),
    globals: globals.slice(0, MAX_GLOBALS).map(shown),
    globalCount: globals.length,
    heap: heap.map(shown),
    stdout: machine.stdout,
    stderr: machine.stderr,
    isUnfinished,
  };
}
