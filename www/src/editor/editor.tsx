// CodeMirror as a component that shows whatever text it is given.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import type { Verdict } from "lowerdeck";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { isReadOnly } from "../state/layout";
import { colours } from "./colours";
import { goToDefinition } from "./definitions";
import { diagnosticsOf } from "./diagnostics";

interface Props {
  label: string;
  text: string;
  verdict: Verdict | undefined;
  /** `moveLine` says where each line of the old text went. */
  onEdit: (text: string, moveLine: (line: number) => number) => void;
  extension?: Extension;
}

/** Marks a change that came from `text`, and so needs no reporting. */
const given = Annotation.define<true>();
/** The page uses this one to run. */
const KEYS = [...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap];

export function Editor({ label, text, verdict, onEdit, extension = [] }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | undefined>(undefined);
  const live = useRef({ text, onEdit });
  live.current.onEdit = onEdit;

  useLayoutEffect(() => {
    const report = ({ docChanged, transactions, startState: { doc: old }, state: { doc }, changes }: ViewUpdate) => {
      if (!docChanged || transactions.some((transaction) => transaction.annotation(given))) return;
      const moveLine = (line: number) => doc.lineAt(changes.mapPos(old.line(Math.min(line, old.lines)).from, 1)).number;
      live.current.onEdit((live.current.text = doc.toString()), moveLine);
    };
    const editor = new EditorView({
      doc: text,
      parent: parent.current ?? undefined,
      extensions: [
        [lineNumbers(), history(), colours, goToDefinition, extension],
        keymap.of([{ key: "Escape", run: ({ contentDOM }) => (contentDOM.blur(), true) }, ...KEYS]),
        EditorState.languageData.of(() => [{ commentTokens: { line: ";" } }]),
        EditorState.readOnly.of(isReadOnly),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(report),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  // Replacing the text is an edit like any other, so Undo brings a draft back.
  useLayoutEffect(() => {
    if (text === live.current.text) return;
    live.current.text = text;
    const changes = { from: 0, to: view.current?.state.doc.length, insert: text };
    view.current?.dispatch({ changes, selection: { anchor: 0 }, scrollIntoView: true, annotations: given.of(true) });
  }, [text]);

  useEffect(() => {
    const editor = view.current;
    if (editor && verdict) editor.dispatch(setDiagnostics(editor.state, diagnosticsOf(verdict, editor.state.doc)));
  }, [verdict]);

  return <div class="editor" ref={parent} />;
}
