// What a worker can be asked to do. Only workers import this file's code.

import * as lowerdeck from "lowerdeck";
import type { CompileOptions, Message, RunOptions, SimulateOptions, TraceOptions, Verdict } from "lowerdeck";
import { callersBelow } from "../analyses/calls";
import { step as stepMachine, type Move } from "../machine/session";
import { readArguments, readCommandLine } from "../model/arguments";
import { chooseEntry, entriesOf, type Entry } from "../model/entries";

export interface Check extends Verdict {
  /** Unknown while the module has errors. */
  entries?: Entry[];
  /** What compiling the module for Run would say. */
  runErrors: Message[];
  runWarnings: Message[];
}

export interface Output {
  stream: "stdout" | "stderr";
  text: string;
}

/** What to call, as the user gave it. */
interface Call {
  /** In order of preference. */
  entries: string[];
  args: string;
}

const NOTHING_TO_CALL: Message = {
  id: "usage",
  text: "the module has no function that Run can call",
  location: null,
  notes: ["define `@main`, or a function that is not `internal` and takes only integers, floats and pointers"],
};

/** Output is passed on in batches, so that a busy program cannot flood the page. */
const BATCH_MS = 50;
/** So many instructions are simulated between two chances to do that. */
const SLICE_STEPS = 2_000_000;

type Reading = Pick<TraceOptions, "language" | "filename" | "target">;

/** IR is read for any target, but the sizes of C's types depend on it. */
function readingOptions({ language, filename, target }: Reading): Reading {
  return language === "c" ? { language, filename, target } : {};
}

function trace(source: string, { function: name, ...options }: TraceOptions) {
  const result = lowerdeck.trace(source, { ...options, function: name || undefined });
  // An edit may have renamed or removed the chosen function.
  const isGone = name && !result.functions.includes(name);
  return isGone ? lowerdeck.trace(source, options) : result;
}

function calls(source: string, options: TraceOptions) {
  return callersBelow(trace(source, options).function, (name) => trace(source, { ...options, function: name }));
}

/** What `work` gives, or why it failed. */
function attempt<T>(work: () => T): [T | undefined, Verdict] {
  try {
    return [work(), { errors: [], warnings: [] }];
  } catch (error) {
    if (!(error instanceof lowerdeck.LowerdeckError)) throw error;
    return [undefined, { errors: error.errors, warnings: error.warnings }];
  }
}

function check(source: string, options: CompileOptions): Check {
  const [outline, invalid] = attempt(() => lowerdeck.parse(source, readingOptions(options)));
  if (!outline) return { ...invalid, runErrors: invalid.errors, runWarnings: [] };
  const verdict = { errors: [], warnings: outline.warnings };
  const [output, refused] = attempt(() => lowerdeck.compile(source, options));
  if (!output) return { ...verdict, runErrors: refused.errors, runWarnings: [] };
  const entries = entriesOf(outline);
  return { ...verdict, entries, runErrors: entries.length > 0 ? [] : [NOTHING_TO_CALL], runWarnings: output.warnings };
}

function prepare(source: string, call: Call, options: Reading): Required<Pick<RunOptions, "entry" | "args">> {
  const refusal = (error: Message) => new lowerdeck.LowerdeckError({ errors: [error], warnings: [] });
  const entry = chooseEntry(entriesOf(lowerdeck.parse(source, readingOptions(options))), call.entries);
  if (!entry) throw refusal(NOTHING_TO_CALL);
  const { name, params } = entry;
  try {
    return { entry: name, args: name === "main" ? readCommandLine(call.args) : readArguments(call.args, name, params) };
  } catch (error) {
    throw refusal({ id: "usage", text: (error as Error).message, location: null, notes: [] });
  }
}

/** Like `lowerdeck.run`, on the simulated target. */
async function simulate(source: string, { timeoutMs = Infinity, ...options }: RunOptions, flush: () => void) {
  const machine = await lowerdeck.simulate(source, options);
  const deadline = performance.now() + timeoutMs;
  const failure = (error: Message) => new lowerdeck.LowerdeckError({ errors: [error], warnings: [] });
  for (; performance.now() < deadline; flush()) {
    const stop = machine.step(SLICE_STEPS);
    if (stop?.reason === "fault") throw failure(stop.message);
    if (stop?.reason === "exit") return { ...stop, executed: machine.executed };
  }
  throw failure({ id: "timeout", text: `over the time limit of ${timeoutMs} ms`, location: null, notes: [] });
}

/** Reading the module for its entry at each step would take longer than the step. */
let prepared: { key: string; call: ReturnType<typeof prepare> } | undefined;

function step(source: string, call: Call, options: SimulateOptions, move: Move, breakpoints: number[]) {
  const key = JSON.stringify([source, call, readingOptions(options)]);
  if (prepared?.key !== key) prepared = { key, call: prepare(source, call, options) };
  return stepMachine(source, { ...options, ...prepared.call }, move, breakpoints);
}

async function run(source: string, call: Call, options: RunOptions, simulates: boolean) {
  const { entry, args } = prepare(source, call, options);
  const batch: Output[] = [];
  const flush = () => batch.length > 0 && self.postMessage({ output: batch.splice(0) });
  const writeTo = (stream: Output["stream"]) => (text: string) => {
    const last = batch.at(-1);
    if (last?.stream === stream) last.text += text;
    else batch.push({ stream, text });
  };
  const timer = setInterval(flush, BATCH_MS);
  const start = performance.now();
  try {
    const streams = { onStdout: writeTo("stdout"), onStderr: writeTo("stderr") };
    const all = { ...options, ...streams, entry, args };
    const { exitCode, result, ...rest } = await (simulates ? simulate(source, all, flush) : lowerdeck.run(source, all));
    const executed = "executed" in rest ? rest.executed : undefined;
    return { name: entry, exitCode, result, executed, milliseconds: Math.round(performance.now() - start) };
  } finally {
    clearInterval(timer);
    flush();
  }
}

export const JOBS = {
  trace,
  calls,
  check,
  run,
  step,
  verify: lowerdeck.verify,
  compile: lowerdeck.compile,
  rules: lowerdeck.rules,
};
