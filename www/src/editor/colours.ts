// Colours the visible lines. A line's tokens depend on no other line, so the size of the text costs nothing.

import { Decoration, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { tokensOf } from "../syntax";

/** The rest of a longer line stays plain. */
const MAX_COLUMNS = 2000;

function marksOf({ state: { doc }, viewport }: EditorView) {
  const marks = [];
  for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
    const line = doc.line(number);
    for (const { kind, text, start } of tokensOf(line.text.slice(0, MAX_COLUMNS))) {
      if (kind)
        marks.push(
          Decoration.mark({ class: `token-${kind}` }).range(line.from + start, line.from + start + text.length),
        );
    }
  }
  return Decoration.set(marks);
}

export const colours = ViewPlugin.define(
  (view) => ({
    marks: marksOf(view),
    update({ docChanged, viewportChanged }: ViewUpdate) {
      if (docChanged || viewportChanged) this.marks = marksOf(view);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);
