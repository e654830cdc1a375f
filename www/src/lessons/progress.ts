// Where the student is in a lesson. Its pages are its steps, then its question, then its edit; each sets the state.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import * as v from "valibot";
import { analysis, story } from "../analyses/state";
import { showScene } from "../state/editing";
import { embedding, showAllPanes, showPane } from "../state/layout";
import { isCompiling, stage, stageBefore } from "../state/results";
import { count, name } from "../state/schema";
import { selectLine } from "../state/selection";
import { showStep } from "../state/stepping";
import { update } from "../state/store";
import { currentDesk, offerBack, place, replaceWith, type Desk } from "../state/work";
import { LESSONS, findLesson, offerLessons } from "./catalogue";
import { configOf, lessonSchema, sourceOf, type Lesson, type LessonStep } from "./format";
import { lineOf, movesTo, stepOf } from "./subject";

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
/** Whether what the page offers to do has been done. */
export const hasActed = signal(false);
/** The question is about the last step. */
export const currentStep = computed(() => {
  const { steps = [], edit } = lesson.value ?? {};
  return page.value > steps.length ? edit : steps[Math.min(page.value, steps.length - 1)];
});

/** The page whose subject is to be found, once its trace is there. */
const wanted = signal<LessonStep | undefined>(undefined);

function show(current: Lesson, step: LessonStep, isEdited: boolean): void {
  const config = configOf(current, step);
  batch(() => {
    showScene({
      source: sourceOf(current, isEdited),
      config,
      function: step.function ?? current.function ?? "",
      stage: step.stage,
      view: step.view ?? "own",
      dock: step.dock ?? "history",
      selection: step.line === undefined ? null : { kind: "source", line: step.line },
      compare: step.compare ? { config: { ...config, ...step.compare }, source: null } : null,
      machine: step.runsTo ? { position: 0, breakpoints: [step.runsTo] } : null,
    });
    showPane("stages");
  });
  wanted.value = step;
}

export function turnTo(number: number): void {
  const current = lesson.value;
  if (!current || number < 0 || number >= pageCount.value) return;
  const isAtLastStep = page.value === number - 1 && number === current.steps.length;
  page.value = number;
  hasActed.value = false;
  // The question leaves the last step as it is. The edit's stage is shown before the edit, so that the change is seen.
  if (currentStep.value && !isAtLastStep) show(current, currentStep.value, false);
}

export function makeEdit(): void {
  if (lesson.value) show(lesson.value, lesson.value.edit, true);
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
  wanted.value = undefined;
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
  const [step, shown, told] = [wanted.value, stage.value, story.value];
  if (!step || !shown || isCompiling.value || (analysis.value && !told)) return;
  wanted.value = undefined;
  untracked(() => {
    const line = step.shows === undefined ? undefined : lineOf(step, shown);
    if (told) update({ moved: movesTo(step, told) });
    else if (step.rule) showStep(stepOf(step, shown, stageBefore(shown)));
    else if (line) selectLine(line);
  });
});
