// Where the student is in a lesson. Its pages are its steps, then its question, then its edit; each sets the state.

import { computed, effect, signal, untracked } from "@preact/signals";
import * as v from "valibot";
import { showScene } from "../state/editing";
import { embedding, showAllPanes } from "../state/layout";
import { isCompiling, stage } from "../state/results";
import { count, name } from "../state/schema";
import { stateOf } from "../state/state";
import { update } from "../state/store";
import { currentDesk, offerBack, place, replaceWith, type Desk } from "../state/work";
import { LESSONS, findLesson, offerLessons } from "./catalogue";
import { lessonSchema, type Lesson, type LessonStep } from "./format";

/** A place in a lesson, as links and sessions store it. A lesson that is built in goes by its id. */
export const bookmarkSchema = v.object({
  lesson: v.union([name, lessonSchema]),
  page: count,
  prediction: v.optional(count),
});
export type Bookmark = v.InferOutput<typeof bookmarkSchema>;

export const lesson = signal<Lesson | undefined>(undefined);
export const page = signal(0);
export const pageCount = computed(() => (lesson.value ? lesson.value.steps.length + 2 : 0));
/** The choice that the student made for the question. */
export const prediction = signal<number | undefined>(undefined);

/** The user's own work, which comes back when the lesson is left. */
export const interrupted = signal<Desk | undefined>(undefined);
/** The rule to step to, once the page's trace is there. */
const wantedRule = signal<string | undefined>(undefined);

function show({ source, config: shared }: Lesson, step: LessonStep, edit = (text: string) => text): void {
  const { config } = stateOf({ config: { ...shared, ...step.config } });
  showScene({
    source: edit(`${source.join("\n")}\n`),
    config,
    stage: step.stage,
    view: step.view ?? "own",
    dock: step.dock ?? "history",
    selection: step.line === undefined ? null : { kind: "source", line: step.line },
    compare: step.compare ? { config: { ...config, ...step.compare }, source: null } : null,
  });
  wantedRule.value = step.rule;
}

export function turnTo(wanted: number): void {
  const current = lesson.value;
  if (!current || wanted < 0 || wanted >= pageCount.value) return;
  page.value = wanted;
  // The question is about the last step. The edit's stage is shown before the edit, so that the change can be seen.
  const step =
    page.value > current.steps.length
      ? { ...current.edit, rule: undefined }
      : current.steps[Math.min(page.value, current.steps.length - 1)];
  if (step) show(current, step);
}

export function makeEdit(): void {
  const current = lesson.value;
  if (current) show(current, current.edit, (text) => text.replace(current.edit.find, () => current.edit.replace));
}

function enter(chosen: Lesson | undefined): void {
  lesson.value = chosen;
  if (!embedding) place.value = chosen && `the lesson “${chosen.title}”`;
}

export function startLesson(chosen: Lesson): void {
  // Leaving the lesson brings this back, so it needs no offer.
  interrupted.value ??= replaceWith({ state: currentDesk().state });
  prediction.value = undefined;
  showAllPanes();
  lesson.value = chosen;
  turnTo(0);
  enter(chosen);
}

export function leaveLesson(): void {
  if (interrupted.value) offerBack(replaceWith(interrupted.value));
  interrupted.value = undefined;
  wantedRule.value = undefined;
  enter(undefined);
}

export function currentBookmark(): Bookmark | undefined {
  const current = lesson.value;
  if (!current) return undefined;
  return { lesson: LESSONS.includes(current) ? current.id : current, page: page.value, prediction: prediction.value };
}

/** Opens a lesson around the state that is already shown. `before` comes back when it is left. */
export function resumeLesson(bookmark: Bookmark | undefined, before: Desk | undefined): void {
  const marked = typeof bookmark?.lesson === "string" ? findLesson(bookmark.lesson) : bookmark?.lesson;
  if (!bookmark || !marked) return;
  if (marked === bookmark.lesson) offerLessons([marked]);
  enter(marked);
  page.value = Math.min(bookmark.page, pageCount.value - 1);
  prediction.value = bookmark.prediction;
  interrupted.value = before;
}

effect(() => {
  const [rule, shown] = [wantedRule.value, stage.value];
  if (!rule || !shown || isCompiling.value) return;
  const index = shown.steps.findIndex((step) => rule.split(" ").includes(step.rule));
  wantedRule.value = undefined;
  untracked(() => update({ step: index < 0 ? null : index }));
});
