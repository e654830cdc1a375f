// Checks states that come from outside: links, saved pages, storage and lessons. Unknown keys are dropped.

import * as v from "valibot";
import { ANALYSIS_IDS } from "../analyses/catalogue";
import { currentIds } from "./retired-rules";
import { PIN_COUNT, stateOf, type State } from "./state";

export const name = v.pipe(v.string(), v.maxLength(4096));
export const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
export const view = v.picklist(["own", "text", "diff", "graph", "table", ...ANALYSIS_IDS]);
export const dock = v.picklist(["history", "run"]);

const config = v.object({
  language: v.picklist(["c", "llvm"]),
  target: name,
  features: name,
  selector: v.picklist(["global", "dag"]),
  optLevel: v.picklist([0, 1, 2, 3]),
  disabledRules: v.pipe(
    v.array(name),
    v.transform((ids) => ids.flatMap(currentIds)),
  ),
  flags: v.record(name, name),
});
export const partialConfig = v.partial(config);

const anchor = v.nullable(
  v.variant("kind", [
    v.object({ kind: v.literal("source"), line: count, column: v.optional(count) }),
    v.object({ kind: v.literal("line"), stage: name, origin: v.union([count, name]), nth: count }),
    v.object({ kind: v.picklist(["value", "block"]), stage: name, name }),
  ]),
);

/** What was stored before there was C names no language. */
const wholeConfig = v.object({ ...config.entries, language: v.optional(config.entries.language, "llvm") });
const compare = v.nullable(
  v.object({ config: wholeConfig, source: v.nullable(v.string()), function: v.optional(name) }),
);

const details = v.object({
  config: partialConfig,
  function: name,
  compare,
  closedCompare: compare,
  unusedInput: v.nullable(v.string()),
  stage: name,
  pinnedStage: v.nullable(name),
  view,
  step: v.nullable(count),
  moved: count,
  stepsOnlySelection: v.boolean(),
  showsRoutine: v.boolean(),
  search: name,
  selection: anchor,
  pins: v.pipe(v.array(anchor), v.maxLength(PIN_COUNT)),
  rangesBy: v.picklist(["register", "value"]),
  graphIsFocused: v.nullable(v.boolean()),
  showsAttributes: v.boolean(),
  dock,
  run: v.object({ entry: name, args: v.string(), stdin: v.string() }),
  runsOn: v.picklist(["target", "wasm32"]),
  machine: v.nullable(v.object({ position: count, breakpoints: v.pipe(v.array(count), v.maxLength(1000)) })),
});
const stored = v.object({ version: v.literal(1), source: v.string(), ...v.partial(details).entries });

/** What is wrong with one part of some stored data. Its message is a clause. */
export class Mistake extends Error {
  constructor(
    readonly path: (string | number)[],
    why: string,
  ) {
    super(`its \`${path.join(".").slice(0, 80)}\` ${why}`);
  }
}

/** Throws an error that says, as a clause, what is wrong and where. */
export function checked<Schema extends v.GenericSchema>(schema: Schema, data: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(schema, data, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = issue.path?.map(({ key }) => key as string | number) ?? [];
  if (path.join() === "version" && typeof issue.input === "number") throw new Error("a newer lowerdeck made it");
  throw path.length > 0 ? new Mistake(path, "is missing or not valid") : new Error("it is not what it should be");
}

export const readState = (data: unknown): State => stateOf(checked(stored, data));
