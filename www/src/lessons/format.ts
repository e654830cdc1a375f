// A lesson file, as docs/lessons.md describes it.

import * as v from "valibot";
import { currentIds } from "../state/retired-rules";
import { Mistake, checked, count, dock, name, partialConfig, view } from "../state/schema";
import { stateOf, type Config } from "../state/state";

const text = v.pipe(v.string(), v.nonEmpty(), v.maxLength(4000));

const step = v.object({
  text,
  stage: name,
  rule: v.optional(name),
  line: v.optional(count),
  shows: v.optional(text),
  function: v.optional(name),
  runsTo: v.optional(count),
  view: v.optional(view),
  config: v.optional(partialConfig),
  compare: v.optional(partialConfig),
  dock: v.optional(dock),
});

const fields = v.object({
  format: v.literal("lowerdeck-lesson"),
  version: v.picklist([1, 2]),
  id: name,
  title: v.pipe(text, v.maxLength(80)),
  summary: text,
  track: v.optional(name),
  source: v.array(v.string()),
  config: v.optional(partialConfig),
  function: v.optional(name),
  steps: v.pipe(v.array(step), v.minLength(1), v.maxLength(100)),
  question: v.object({ ask: text, choices: v.pipe(v.array(text), v.maxLength(8)), correct: count, answer: text }),
  edit: v.object({ ...step.entries, find: text, replace: v.string() }),
});

export type Lesson = v.InferOutput<typeof fields>;
export type LessonStep = v.InferOutput<typeof step>;

/** In version 1, every level above 0 was what level 1 is, and a lesson's words describe that code. */
function migrated(lesson: Lesson): Lesson {
  if (lesson.version === 2) return lesson;
  const lowered = (config: Lesson["config"]) => (config?.optLevel ? { ...config, optLevel: 1 as const } : config);
  const migrate = <Step extends LessonStep>(own: Step): Step => ({
    ...own,
    rule: own.rule && currentIds(own.rule).join(" "),
    config: lowered(own.config),
    compare: lowered(own.compare),
  });
  const config = lowered({ optLevel: 1, ...lesson.config });
  return { ...lesson, version: 2, config, steps: lesson.steps.map(migrate), edit: migrate(lesson.edit) };
}

export const lessonSchema = v.pipe(fields, v.transform(migrated));

export function readLesson(data: unknown): Lesson {
  const read = checked(lessonSchema, data);
  if (read.question.correct >= read.question.choices.length)
    throw new Mistake(["question", "correct"], "is not a choice");
  if (!read.source.join("\n").includes(read.edit.find)) throw new Mistake(["edit", "find"], "is not in its source");
  return read;
}

/** The path of the first key that reading would drop. */
export function unknownKey(data: unknown, read: unknown = v.parse(fields, data)): Mistake["path"] | undefined {
  if (typeof data !== "object" || data === null || typeof read !== "object" || read === null) return undefined;
  for (const [key, value] of Object.entries(data)) {
    const below = key in read ? unknownKey(value, Reflect.get(read, key)) : [];
    if (below) return [Array.isArray(data) ? Number(key) : key, ...below];
  }
  return undefined;
}

export function sourceOf({ source, edit }: Lesson, isEdited: boolean): string {
  const text = `${source.join("\n")}\n`;
  return isEdited ? text.replace(edit.find, () => edit.replace) : text;
}

export const configOf = (lesson: Lesson, step: LessonStep): Config =>
  stateOf({ config: { ...lesson.config, ...step.config } }).config;
