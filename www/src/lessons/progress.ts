// Where the student is in a lesson. Its pages are its steps, then its question, then its edit; each sets the state.

import { computed, effect, signal, untracked } from "@preact/signals";
import { pauseDrafts } from "../state/draft";
import { showScene } from "../state/editing";
import { isCompiling, stage } from "../state/results";
import { stateOf, type State } from "../state/state";
import { state, update } from "../state/store";
import type { Lesson, LessonStep } from "./format";

export const lesson = signal<Lesson | undefined>(undefined);
export const page = signal(0);
export const pageCount = computed(() => (lesson.value ? lesson.value.steps.length + 2 : 0));
/** The choice that the student made for the question. */
export const prediction = signal<number | undefined>(undefined);

/** The user's own work, which comes back when the lesson is left. */
let interrupted: State | undefined;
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
  if (!current) return;
  page.value = Math.max(0, Math.min(wanted, pageCount.value - 1));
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

export function startLesson(chosen: Lesson): void {
  interrupted ??= state.value;
  pauseDrafts(true);
  [lesson.value, prediction.value] = [chosen, undefined];
  turnTo(0);
}

export function leaveLesson(): void {
  if (interrupted) state.value = interrupted;
  [lesson.value, wantedRule.value, interrupted] = [undefined, undefined, undefined];
  pauseDrafts(false);
}

effect(() => {
  const [rule, shown] = [wantedRule.value, stage.value];
  if (!rule || !shown || isCompiling.value) return;
  const index = shown.steps.findIndex((step) => step.rule === rule);
  wantedRule.value = undefined;
  untracked(() => update({ step: index < 0 ? null : index }));
});
