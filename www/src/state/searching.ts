// Finding text in the current stage.

import { computed } from "@preact/signals";
import type { Line } from "lowerdeck";
import { stage } from "./results";
import { selectLine, selected } from "./selection";
import { chosen } from "./store";

const wanted = computed(() => chosen.search.value.toLowerCase());

export const matchesSearch = (line: Line) => wanted.value !== "" && line.text.toLowerCase().includes(wanted.value);

export const matches = computed(() => stage.value?.lines.filter(matchesSearch) ?? []);

/** Selects the one of these lines that is `by` places from the selection, and goes round at the ends. */
export function selectNext(lines: Line[], by: 1 | -1): void {
  const current = lines.findIndex(({ id }) => selected.value.seeds.has(id));
  const next = lines.at((Math.max(current, by < 0 ? 0 : -1) + by) % lines.length);
  if (next) selectLine(next);
}
