// Reads a teacher's lesson file, and holds each page against what the compiler really does with it.

import { findNodeAtLocation, parseTree, printParseErrorCode, type ParseError } from "jsonc-parser";
import { analysisOf } from "../analyses/catalogue";
import { Lane } from "../compiler/lane";
import { optionsOf } from "../compiler/options";
import { Mistake } from "../state/schema";
import { configOf, readLesson, sourceOf, unknownKey, type Lesson, type LessonStep } from "./format";
import { lineOf, movesTo, stepOf } from "./subject";

const MAX_BYTES = 1 << 20;

type Ask = typeof Lane.once;

/** The key of a page that is wrong, with the reason. */
async function faultOf(lesson: Lesson, step: LessonStep, ask: Ask): Promise<[key: string, why: string] | undefined> {
  const source = sourceOf(lesson, step === lesson.edit);
  const count = source.split("\n").length - 1;
  for (const key of ["line", "runsTo"] as const) {
    if (!((step[key] ?? 1) >= 1 && (step[key] ?? 1) <= count))
      return [key, `is not one of the source's ${count} lines`];
  }
  const options = { ...optionsOf(configOf(lesson, step)), function: step.function ?? lesson.function };
  const { stages, errors, function: traced } = await ask("trace", [source, options]);
  if (options.function && traced && traced !== options.function)
    return ["function", "is not one that the source defines"];
  const stage = stages.find(({ id }) => id === step.stage);
  if (!stage && errors[0]) return ["stage", `is never reached: ${errors[0].text}`];
  if (!stage) return ["stage", `is not one of these: ${stages.map(({ id }) => id).join(", ")}`];
  const before = stages[stages.indexOf(stage) - 1];
  const analysis = analysisOf(step.view ?? "", stage);
  if (analysis) {
    const callers = step.view === "calls" ? await ask("calls", [source, options]) : undefined;
    const story = analysis.tell(stage, before, callers);
    return step.shows && story && !movesTo(step, story)
      ? ["shows", "is in none of the analysis's sentences"]
      : undefined;
  }
  if (step.rule && !stepOf(step, stage, before)) {
    const fired = new Set(stage.steps.map(({ rule }) => rule));
    const why = fired.has(step.rule)
      ? "has no step with that `line` and `shows`"
      : `is not one of these: ${[...fired].join(", ")}`;
    return ["rule", why];
  }
  return !step.rule && step.shows && !lineOf(step, stage) ? ["shows", "is in none of the stage's lines"] : undefined;
}

async function firstMistake(data: unknown, lesson: Lesson): Promise<Mistake | undefined> {
  const stray = unknownKey(data);
  if (stray) return new Mistake(stray, "is not a key that a lesson has");
  const lane = new Lane();
  const ask: Ask = (job, args) => new Promise((...settle) => lane.request(job, args, ...settle));
  try {
    for (const [index, step] of [...lesson.steps, lesson.edit].entries()) {
      const [key, why] = (await faultOf(lesson, step, ask)) ?? [];
      if (key && why) return new Mistake([...(step === lesson.edit ? ["edit"] : ["steps", index]), key], why);
    }
    return undefined;
  } finally {
    lane.close();
  }
}

const lineAt = (text: string, offset: number) => text.slice(0, offset).split("\n").length;

function located(text: string, { path, message }: Mistake): string {
  const tree = parseTree(text);
  // What is missing is blamed on the object that lacks it.
  const node = tree && (findNodeAtLocation(tree, path) ?? findNodeAtLocation(tree, path.slice(0, -1)));
  return `on line ${lineAt(text, node?.offset ?? 0)}, ${message}`;
}

/** A file of version 1 was never checked, so it still opens with a mistake, which comes back as the warning. */
export async function readLessonFile(file: Blob): Promise<{ lesson: Lesson; warning?: string }> {
  if (file.size > MAX_BYTES) throw new Error(`it is over the limit of ${MAX_BYTES >> 20} MiB`);
  const text = await file.text();
  const errors: ParseError[] = [];
  parseTree(text, errors, { disallowComments: true });
  if (errors[0]) {
    const what = printParseErrorCode(errors[0].error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    throw new Error(`it is not JSON: ${what} on line ${lineAt(text, errors[0].offset)}`);
  }
  const data = JSON.parse(text) as { version?: unknown };
  try {
    const lesson = readLesson(data);
    const mistake = await firstMistake(data, lesson);
    if (mistake && data.version !== 1) throw mistake;
    return { lesson, warning: mistake && located(text, mistake) };
  } catch (error) {
    throw error instanceof Mistake ? new Error(located(text, error)) : error;
  }
}
