// Finding text in what the stage pane shows, which can be more or less than the stage's own lines.

import { computed, signal } from "@preact/signals";
import type { Line } from "lowerdeck";
import { useLayoutEffect } from "preact/hooks";
import { stage } from "./results";
import { selectLine, selected } from "./selection";
import { chosen } from "./store";

interface Searchable {
  lines: Line[];
  show: (line: Line) => void;
}

const parts = { view: signal<Searchable | undefined>(undefined), pinned: signal<Searchable | undefined>(undefined) };

/** Says which lines a part of the pane lists. A view that does not say is taken to draw the stage's own. */
export function useSearchable(part: keyof typeof parts, lines: Line[], show = selectLine): void {
  useLayoutEffect(() => {
    const own = { lines, show };
    parts[part].value = own;
    return () => {
      if (parts[part].peek() === own) parts[part].value = undefined;
    };
  }, [part, lines]);
}

const wanted = computed(() => chosen.search.value.toLowerCase());

export const matchesSearch = (line: Line) => wanted.value !== "" && line.text.toLowerCase().includes(wanted.value);

export const matches = computed(() => {
  const view = parts.view.value ?? { lines: stage.value?.lines ?? [], show: selectLine };
  const shown = parts.pinned.value ? [view, parts.pinned.value] : [view];
  return shown.flatMap(({ lines, show }) => lines.filter(matchesSearch).map((line) => ({ line, show })));
});

/** The item that is `by` places from `current`, which is -1 for none. It goes round at the ends. */
function neighbour<Item>(items: Item[], current: number, by: 1 | -1): Item | undefined {
  return items.at((Math.max(current, by < 0 ? 0 : -1) + by) % items.length);
}

let lastMatch: (typeof matches.value)[number] | undefined;

export function showNextMatch(by: 1 | -1): void {
  lastMatch = neighbour(matches.value, lastMatch ? matches.value.indexOf(lastMatch) : -1, by);
  lastMatch?.show(lastMatch.line);
}

export function selectNext(lines: Line[], by: 1 | -1): void {
  const current = lines.findIndex(({ id }) => selected.value.seeds.has(id));
  const next = neighbour(lines, current, by);
  if (next) selectLine(next);
}
