// The analysis that is on show, if any, and how far it has been stepped.

import { computed } from "@preact/signals";
import { callers, stage, stageBefore } from "../state/results";
import { chosen } from "../state/store";
import { MAX_LINES, analysisOf } from "./catalogue";

export const analysis = computed(() => (chosen.compare.value ? undefined : analysisOf(chosen.view.value, stage.value)));

export const isTooLarge = computed(() => (stage.value?.lines.length ?? 0) > MAX_LINES);

export const story = computed(() => {
  const shown = stage.value;
  return shown && !isTooLarge.value ? analysis.value?.tell(shown, stageBefore(shown), callers.value) : undefined;
});

/** How many moves have been made; 0 when not stepping, and then the whole result is shown. */
export const moved = computed(() => Math.min(chosen.moved.value, story.value?.moves.length ?? 0));

export const move = computed(() => story.value?.moves[moved.value - 1]);
