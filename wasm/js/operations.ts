// The compiler's operations, with types.

import { decode, filesOf, packInput } from "./input.js";
import { call } from "./instance.js";
import { unwrap } from "./messages.js";
import { checkOptions } from "./options.js";
import type {
  CompileOptions,
  Input,
  Line,
  Module,
  OptimizeOptions,
  Optimized,
  Options,
  Output,
  Rule,
  Stage,
  Trace,
  TraceOptions,
  Verdict,
} from "./types.js";

function callOn<T>(name: "verify" | "parse" | "optimize" | "compile" | "trace", source: Input, options: Options) {
  checkOptions(name, options);
  const [bytes, packed] = packInput(source, options);
  return call<T>((exports) => exports[name](bytes, packed));
}

/** Checks that the input is valid C or IR and, given a `target`, that it supports all of it. Never throws on bad input. */
export function verify(source: Input, options: Options = {}): Verdict {
  const reply = callOn<Verdict>("verify", source, options);
  return "Ok" in reply ? reply.Ok : reply.Err;
}

/**
 * Reads a module of any triple into plain data.
 * @throws {LowerdeckError} If the input is invalid.
 */
export function parse(source: Input, options: Options = {}): Module {
  return unwrap(callOn<Module>("parse", source, options));
}

/**
 * Runs IR passes on a module of any triple.
 * @throws {LowerdeckError} If the input is invalid, or the options make no sense.
 */
export function optimize(source: Input, options: OptimizeOptions = {}): Optimized {
  return unwrap(callOn<Optimized>("optimize", source, options));
}

/**
 * Compiles a module to assembly or an object file.
 * @throws {LowerdeckError} If the input is invalid or unsupported, or the options make no sense.
 */
export function compile(source: Input, options?: CompileOptions & { emit?: "assembly" }): Output & { text: string };
export function compile(
  source: Input,
  options: CompileOptions & { emit: "wasm"; sourceMap: true | string },
): Output & { text?: undefined; sourceMap: string };
export function compile(
  source: Input,
  options: CompileOptions & { emit: "object" | "wasm" },
): Output & { text?: undefined };
export function compile(source: Input, options?: CompileOptions): Output;
export function compile(source: Input, options: CompileOptions = {}): Output {
  if (!options?.sourceMap) return unwrap(callOn<Output>("compile", source, options));
  const files = filesOf(source, options);
  const stem = /([\w-]+)\.\w+$/.exec(files[0]?.filename ?? "")?.[1] ?? "module";
  const url = options.sourceMap === true ? `${stem}.wasm.map` : options.sourceMap;
  const flags = [`-source-map=${url}`, ...(options.flags ?? [])];
  const output = unwrap(callOn<Output>("compile", source, { ...options, flags }));
  const texts = new Map([
    ...Object.entries(options.headers ?? {}),
    ...files.map((file) => [file.filename, file.source] as const),
  ]);
  const map = JSON.parse(output.sourceMap ?? "") as { sources: string[] };
  const sourcesContent = map.sources.map((name) => texts.get(name)).map((text) => (text ? decode(text) : null));
  return { ...output, sourceMap: JSON.stringify({ ...map, sourcesContent }) };
}

/** A stage as `wasm/src/packed.rs` writes it. */
interface PackedStage {
  stage: Stage;
  lines: (Line | number)[];
  interim: Line[];
  changes: [removed: number[], added: number[]][];
}

/** Gives each stage and step its lines, which cross the boundary once and after that as ids. */
function readTrace([head = "", ...stages]: string[]): Trace {
  const trace = JSON.parse(head) as Trace;
  const latest: Line[] = [];
  const find = (ids: number[] = []) => ids.flatMap((id) => latest[id] ?? []);
  const copy = (id: number) => find([id]).map((line) => ({ ...line }));
  for (const text of stages) {
    const { stage, lines, interim, changes } = JSON.parse(text) as PackedStage;
    stage.lines = lines.flatMap((line) => (typeof line === "number" ? copy(line) : line));
    for (const line of [...interim, ...stage.lines]) latest[line.id] = line;
    stage.steps.forEach((step, index) => {
      const [removed, added] = changes[index] ?? [];
      step.removed = find(removed);
      step.added = find(added);
    });
    trace.stages.push(stage);
  }
  return trace;
}

/** Follows one function through every stage. After an error, the trace has the stages that were reached. */
export function trace(source: Input, options: TraceOptions = {}): Trace {
  const reply = callOn<string[]>("trace", source, options);
  return "Ok" in reply
    ? readTrace(reply.Ok)
    : { schema: 1, target: "", function: "", functions: [], stages: [], ...reply.Err };
}

/** Every rule, in the order of the stages. */
export function rules(): Rule[] {
  return unwrap(call<Rule[]>((exports) => exports.rules()));
}
