// The compiler's operations, with types.

import { call } from "./instance.js";
import { unwrap } from "./messages.js";
import type {
  CompileOptions,
  Line,
  Module,
  OptimizeOptions,
  Optimized,
  Options,
  Output,
  Rule,
  Source,
  Trace,
  TraceOptions,
  Verdict,
} from "./types.js";

function callOn<T>(name: "verify" | "parse" | "optimize" | "compile" | "trace", source: Source, options: Options) {
  // Not `instanceof`, which fails for an array from another realm.
  if (typeof source !== "string" && !(ArrayBuffer.isView(source) && source.BYTES_PER_ELEMENT === 1)) {
    throw new TypeError("the source must be a string or a Uint8Array");
  }
  const bytes = typeof source === "string" ? new TextEncoder().encode(source) : source;
  return call<T>((exports) => exports[name](bytes, { ...options }));
}

/** Checks that the input is valid IR, for any target. Never throws on bad IR. */
export function verify(source: Source, options: Options = {}): Verdict {
  const reply = callOn<Verdict>("verify", source, options);
  return "Ok" in reply ? reply.Ok : reply.Err;
}

/**
 * Reads a module of any triple into plain data.
 * @throws {LowerdeckError} If the input is invalid.
 */
export function parse(source: Source, options: Options = {}): Module {
  return unwrap(callOn<Module>("parse", source, options));
}

/**
 * Runs IR passes on a module of any triple.
 * @throws {LowerdeckError} If the input is invalid, or the options make no sense.
 */
export function optimize(source: Source, options: OptimizeOptions = {}): Optimized {
  return unwrap(callOn<Optimized>("optimize", source, options));
}

/**
 * Compiles a module to assembly or an object file.
 * @throws {LowerdeckError} If the input is invalid or unsupported, or the options make no sense.
 */
export function compile(source: Source, options: CompileOptions = {}): Output {
  return unwrap(callOn<Output>("compile", source, options));
}

/** Gives each step its lines, which cross the boundary as ids. */
function readTrace(json: string): Trace {
  const [trace, ids] = JSON.parse(json) as [Trace, [removed: number[], added: number[]][]];
  const lines: Line[] = [];
  const find = (ids: number[] = []) => ids.flatMap((id) => lines[id] ?? []);
  let next = 0;
  for (const stage of trace.stages) {
    for (const line of stage.lines) lines[line.id] = line;
    for (const step of stage.steps) {
      const [removed, added] = ids[next++] ?? [];
      step.removed = find(removed);
      step.added = find(added);
    }
  }
  return trace;
}

/** Follows one function through every stage. After an error, the trace has the stages that were reached. */
export function trace(source: Source, options: TraceOptions = {}): Trace {
  const reply = callOn<string>("trace", source, options);
  return "Ok" in reply
    ? readTrace(reply.Ok)
    : { schema: 1, target: "", function: "", functions: [], stages: [], ...reply.Err };
}

/** Every rule, in the order of the stages. */
export function rules(): Rule[] {
  return unwrap(call<Rule[]>((exports) => exports.rules()));
}
