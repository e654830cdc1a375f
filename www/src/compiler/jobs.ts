// What a worker can be asked to do. Only workers import this file's code.

import * as lowerdeck from "lowerdeck";
import type { Message, Options, RunOptions, TraceOptions, Verdict } from "lowerdeck";

export interface Check extends Verdict {
  /** What compiling the module for Run would say. */
  runErrors: Message[];
  runWarnings: Message[];
}

export interface Output {
  stream: "stdout" | "stderr";
  text: string;
}

/** Output is passed on in batches, so that a busy program cannot flood the page. */
const BATCH_MS = 50;

function trace(source: string, { function: name, ...options }: TraceOptions) {
  const result = lowerdeck.trace(source, { ...options, function: name || undefined });
  // An edit may have renamed or removed the chosen function.
  const isGone = name && !result.functions.includes(name);
  return isGone ? lowerdeck.trace(source, options) : result;
}

function check(source: string, options: Options): Check {
  const verdict = lowerdeck.verify(source);
  try {
    return { ...verdict, runErrors: [], runWarnings: lowerdeck.compile(source, { ...options, emit: "wasm" }).warnings };
  } catch (error) {
    if (!(error instanceof lowerdeck.LowerdeckError)) throw error;
    return { ...verdict, runErrors: error.errors, runWarnings: [] };
  }
}

async function run(source: string, options: RunOptions) {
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
    const { exitCode, result } = await lowerdeck.run(source, { ...options, ...streams });
    return { exitCode, result, milliseconds: Math.round(performance.now() - start) };
  } finally {
    clearInterval(timer);
    flush();
  }
}

export const JOBS = { trace, check, run, verify: lowerdeck.verify, compile: lowerdeck.compile, rules: lowerdeck.rules };
