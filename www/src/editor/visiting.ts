// Going to the place that a message names: the editor scrolls there, marks the line and puts the caret on it.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin } from "@codemirror/view";
import type { Location } from "lowerdeck";
import type { Side } from "../state/editing";
import { showPane } from "../state/layout";

const editors = new Map<Side, EditorView>();
const visited = StateEffect.define<number>();

/** The mark stays until the caret or the text moves on. */
const mark = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, selection, docChanged }) {
    const start = effects.find((effect) => effect.is(visited))?.value as number | undefined;
    if (start !== undefined) return Decoration.set(Decoration.line({ class: "is-visited" }).range(start));
    return selection || docChanged ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function visitable(side: Side) {
  const register = (view: EditorView) => {
    editors.set(side, view);
    return { destroy: () => editors.get(side) === view && editors.delete(side) };
  };
  return [mark, ViewPlugin.define(register)];
}

/** B's messages are about A's text unless B has its own. */
export function visit({ line: number, column }: Location, side: Side): void {
  const view = editors.get(side) ?? editors.get("A");
  if (!view) return;
  showPane("source");
  const line = view.state.doc.line(Math.min(number, view.state.doc.lines));
  const anchor = Math.min(line.from + column - 1, line.to);
  const effects = [visited.of(line.from), EditorView.scrollIntoView(anchor, { y: "center", xMargin: 80 })];
  view.focus();
  view.dispatch({ selection: { anchor }, effects, userEvent: "select" });
}
