// A lesson file, as docs/lessons.md describes it.

import * as v from "valibot";
import { currentIds } from "../state/retired-rules";
import { checked, count, dock, name, partialConfig, view } from "../state/schema";

const MAX_BYTES = 1 << 20;

const text = v.pipe(v.string(), v.nonEmpty(), v.maxLength(4000));

const step = v.object({
  text,
  stage: name,
  rule: v.optional(name),
  line: v.optional(count),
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
  source: v.array(v.string()),
  config: v.optional(partialConfig),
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
  if (read.question.correct >= read.question.choices.length) throw new Error("its `question.correct` is not a choice");
  if (!read.source.join("\n").includes(read.edit.find)) throw new Error("its `edit.find` is not in its source");
  return read;
}

export async function readLessonFile(file: Blob): Promise<Lesson> {
  if (file.size > MAX_BYTES) throw new Error(`it is over the limit of ${MAX_BYTES >> 20} MiB`);
  const data: unknown = await new Response(file).json().catch(() => Promise.reject(new Error("it is not JSON")));
  return readLesson(data);
}
