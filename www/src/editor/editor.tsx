// CodeMirror as a component that shows whatever text it is given. Give it a new `key` for another input, so that Undo
// cannot mix the two.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import type { Verdict } from "lowerdeck";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { LANGUAGE_NAMES, type Language } from "../model/language";
import type { Edit, Side } from "../state/editing";
import { isReadOnly } from "../state/layout";
import { colours } from "./colours";
import { goToDefinition } from "./definitions";
import { diagnosticsOf } from "./diagnostics";
import { editOf } from "./edits";
import { visitable } from "./visiting";

interface Props {
  side: Side;
  text: string;
  language: Language;
  verdict: Verdict | undefined;
  onEdit: (edit: Edit) => void;
  extension?: Extension;
}

const COMMENTS: Record<Language, string> = { c: "//", llvm: ";" };

/** Marks a change that came from `text`, and so needs no reporting. */
const given = Annotation.define<true>();
const KEYS = [
  ...searchKeymap,
  { key: "Escape", run: ({ contentDOM }: EditorView) => (contentDOM.blur(), true) },
  // The page uses this one to run.
  ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
  ...historyKeymap,
];

export function Editor({ side, text, language, verdict, onEdit, extension = [] }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | undefined>(undefined);
  const live = useRef({ text, language, onEdit });
  live.current.language = language;
  live.current.onEdit = onEdit;

  useLayoutEffect(() => {
    const report = (update: ViewUpdate) => {
      if (!update.docChanged || update.transactions.some((transaction) => transaction.annotation(given))) return;
      const edit = editOf(update);
      live.current.text = edit.text;
      live.current.onEdit(edit);
    };
    const label = () => (side === "A" ? LANGUAGE_NAMES[live.current.language] : "Input B");
    const editor = new EditorView({
      doc: text,
      parent: parent.current ?? undefined,
      extensions: [
        [lineNumbers(), history(), search({ top: true }), goToDefinition, visitable(side), extension],
        colours(() => live.current.language),
        keymap.of(KEYS),
        EditorState.languageData.of(() => [{ commentTokens: { line: COMMENTS[live.current.language] } }]),
        EditorState.readOnly.of(isReadOnly),
        EditorView.contentAttributes.of(() => ({ "aria-label": label(), tabindex: "0" })),
        EditorView.updateListener.of(report),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  // The colours and the label are read again on any update.
  useEffect(() => view.current?.dispatch({}), [language]);

  // A fix is an edit like any other, which Undo takes back.
  useLayoutEffect(() => {
    const editor = view.current;
    if (text === live.current.text || !editor) return;
    live.current.text = text;
    const shown = editor.state.doc.toString();
    let from = 0;
    while (from < shown.length && shown[from] === text[from]) from++;
    editor.dispatch({ changes: { from, to: shown.length, insert: text.slice(from) }, annotations: given.of(true) });
  }, [text]);

  useEffect(() => {
    const editor = view.current;
    if (editor && verdict) editor.dispatch(setDiagnostics(editor.state, diagnosticsOf(verdict, editor.state.doc)));
  }, [verdict]);

  return <div class="editor" ref={parent} />;
}
