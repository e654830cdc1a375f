// Colours the visible lines. Their tokens depend on little before them, so the size of the text costs nothing.

import { Decoration, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { endsInComment, tokensOfC } from "../c-syntax";
import type { Language } from "../model/language";
import { tokensOf, type Token } from "../syntax";

/** The rest of a longer line stays plain. */
const MAX_COLUMNS = 2000;
/** How far back the start of a comment is looked for. */
const MAX_COMMENT_LENGTH = 20_000;

function marksOf({ state: { doc }, viewport }: EditorView, language: Language) {
  const marks = [];
  const first = doc.lineAt(viewport.from);
  const before = doc.sliceString(Math.max(0, first.from - MAX_COMMENT_LENGTH), first.from);
  let isInComment = language === "c" && endsInComment(before);
  for (let number = first.number; number <= doc.lineAt(viewport.to).number; number++) {
    const line = doc.line(number);
    const opener: string = isInComment ? "/*" : "";
    const tokens: Token[] = (language === "c" ? tokensOfC : tokensOf)(opener + line.text.slice(0, MAX_COLUMNS));
    const last = tokens.at(-1);
    isInComment = language === "c" && last?.text.startsWith("/*") === true && !last.text.endsWith("*/");
    for (const { kind, text, start } of tokens) {
      const from = line.from + Math.max(0, start - opener.length);
      const to = line.from + start + text.length - opener.length;
      if (kind && from < to) marks.push(Decoration.mark({ class: `token-${kind}` }).range(from, to));
    }
  }
  return Decoration.set(marks);
}

export const colours = (language: () => Language) =>
  ViewPlugin.define(
    (view) => ({
      language: language(),
      marks: marksOf(view, language()),
      update({ docChanged, viewportChanged }: ViewUpdate) {
        if (docChanged || viewportChanged || this.language !== language()) this.marks = marksOf(view, language());
        this.language = language();
      },
    }),
    { decorations: (plugin) => plugin.marks },
  );
