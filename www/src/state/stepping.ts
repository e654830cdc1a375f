// Moving through the stages, and through one stage's steps.

import { computed, effect, signal } from "@preact/signals";
import type { Line, Stage, Step } from "lowerdeck";
import { analysis, moved, story } from "../analyses/state";
import { changesOf } from "../model/stages";
import { stage, stages } from "./results";
import { selected, selectedLine } from "./selection";
import { chosen, update } from "./store";

const PLAY_INTERVAL_MS = 1200;

export const isPlaying = signal(false);

export function isAboutSelection({ at, added, removed }: Step): boolean {
  const { lines } = selected.value;
  return lines.has(at) || [...added, ...removed].some((line) => lines.has(line.id));
}

export const step = computed(() =>
  chosen.step.value === null || analysis.value ? undefined : stage.value?.steps[chosen.step.value],
);

/** Leaves out the routine ones, unless they are wanted or there is nothing else. The current step always stays. */
export function withoutRoutine(steps: Step[]): Step[] {
  if (chosen.showsRoutine.value || steps.every(({ routine }) => routine)) return steps;
  return steps.filter((own) => !own.routine || own === step.value);
}

/** The steps that the controls visit. */
export const route = computed(() => {
  const steps = stage.value ? changesOf(stage.value) : [];
  const isNarrowed = chosen.stepsOnlySelection.value && chosen.selection.value;
  return withoutRoutine(isNarrowed ? steps.filter(isAboutSelection) : steps);
});

/** How many steps there are to take, and how many have been taken: those of an analysis, or else of the route. */
export const total = computed(() => (analysis.value ? (story.value?.moves.length ?? 0) : route.value.length));
export const progress = computed(() => (analysis.value ? moved.value : route.value.indexOf(step.value as Step) + 1));

/** The ids of the lines that the current step takes and makes. */
export const stepLines = computed(() => {
  const { at = -1, added = [], removed = [] } = step.value ?? {};
  return new Set([at, ...[...added, ...removed].map((line) => line.id)]);
});

export function showStep(wanted: Step | undefined): void {
  update({ step: wanted && stage.value ? stage.value.steps.indexOf(wanted) : null });
}

export function seek(taken: number): void {
  if (analysis.value) update({ moved: Math.max(0, Math.min(taken, total.value)) });
  else showStep(route.value[Math.min(taken, route.value.length) - 1]);
}

export function showStage(id: string): void {
  isPlaying.value = false;
  update({ stage: id, step: null, moved: 0 });
}

export function moveStage(by: number): void {
  const all = stages.value;
  const next = stage.value && all.at((all.indexOf(stage.value) + by) % all.length);
  if (next) showStage(next.id);
}

/** The line that a view of this stage should have in sight. */
export function lineInFocus(shown: Stage): Line | undefined {
  if (!step.value || shown !== stage.value) return selectedLine(shown);
  return step.value.added[0] ?? step.value.removed[0] ?? shown.lines.find((line) => stepLines.value.has(line.id));
}

effect(() => {
  if (!isPlaying.value) return;
  const advance = () => (progress.value < total.value ? seek(progress.value + 1) : (isPlaying.value = false));
  const timer = setInterval(advance, PLAY_INTERVAL_MS);
  return () => clearInterval(timer);
});
