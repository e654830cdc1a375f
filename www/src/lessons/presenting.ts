// A lesson by a clicker's two keys. A page may have something to do, and going on does that before it turns the page.

import { toggleContinue } from "../machine/state";
import { toggleRun } from "../state/running";
import { LESSONS } from "./catalogue";
import { currentStep, hasActed, lesson, makeEdit, page, pageCount, prediction, startLesson, turnTo } from "./progress";

/** As a prediction: the answer is shown, and nobody has chosen. */
export const REVEALED = 8;

export function actionOfPage(): { title: string; run: () => void } | undefined {
  const steps = lesson.value?.steps.length ?? 0;
  const { runsTo, dock } = currentStep.value ?? {};
  if (page.value === steps) return { title: "Show the answer", run: () => (prediction.value ??= REVEALED) };
  if (page.value > steps) return { title: "Make the edit", run: makeEdit };
  if (runsTo) return { title: `Run to line ${runsTo}`, run: toggleContinue };
  return dock === "run" ? { title: "Run it", run: toggleRun } : undefined;
}

export function act(): void {
  actionOfPage()?.run();
  hasActed.value = true;
}

const isDone = () => (page.value === lesson.value?.steps.length ? prediction.value !== undefined : hasActed.value);

export function neighbour(by: 1 | -1) {
  const place = lesson.value ? LESSONS.indexOf(lesson.value) : -1;
  return place < 0 ? undefined : LESSONS[place + by];
}

export function goOn(): void {
  const following = neighbour(1);
  if (actionOfPage() && !isDone()) act();
  else if (page.value + 1 < pageCount.value) turnTo(page.value + 1);
  else if (following) startLesson(following);
}

/** Undoes `goOn`. */
export function goBack(): void {
  const preceding = neighbour(-1);
  if (actionOfPage() && isDone()) {
    if (page.value === lesson.value?.steps.length) prediction.value = undefined;
    return turnTo(page.value);
  }
  if (page.value === 0 && !preceding) return;
  if (page.value === 0 && preceding) startLesson(preceding);
  turnTo((page.value || pageCount.value) - 1);
  // A program that has been seen to run need not run again.
  if (page.value >= pageCount.value - 2) act();
}
