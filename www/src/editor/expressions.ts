// Underlines the expressions of C that the pointer and the selection lead back to.

import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin } from "@codemirror/view";
import { computed } from "@preact/signals";
import type { Place } from "lowerdeck";
import { C_FILENAME } from "../compiler/options";
import { isStale } from "../state/results";
import { hovered, selected } from "../state/selection";

const places = computed(() => (isStale.value ? [] : [...hovered.value.places, ...selected.value.places]));
const setPlaces = StateEffect.define<Place[]>();
const MARK = Decoration.mark({ class: "lit-expression" });

function marksOf(lit: Place[], doc: Text) {
  const ranges = lit.flatMap(({ file, line, column, length }) => {
    if (file !== C_FILENAME || !length || line > doc.lines) return [];
    const { from, to } = doc.line(line);
    const start = from + column - 1;
    return start + length <= to ? MARK.range(start, start + length) : [];
  });
  return Decoration.set(ranges, true);
}

export const litExpressions = [
  StateField.define({
    create: () => Decoration.none,
    update(marks, { effects, changes, newDoc }) {
      const lit = effects.findLast((effect) => effect.is(setPlaces))?.value as Place[] | undefined;
      return lit ? marksOf(lit, newDoc) : marks.map(changes);
    },
    provide: (field) => EditorView.decorations.from(field),
  }),
  ViewPlugin.define((view) => ({
    // An editor takes no transaction while it reports one.
    destroy: places.subscribe(() => queueMicrotask(() => view.dispatch({ effects: setPlaces.of(places.peek()) }))),
  })),
];
