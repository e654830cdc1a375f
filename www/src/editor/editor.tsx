import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { Verdict } from "lowerdeck";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { diagnostics, lightLines, litLines, llvm } from "./extensions";

interface Props {
  initialText: string;
  verdict: Verdict | undefined;
  /** The numbers of the lines to light. */
  lit: number[];
  onEdit: (text: string) => void;
  onSelect: (lines: number[]) => void;
}

export function Editor({ initialText, verdict, lit, onEdit, onSelect }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | null>(null);

  useLayoutEffect(() => {
    const editor = new EditorView({
      doc: initialText,
      parent: parent.current ?? undefined,
      extensions: [
        lineNumbers(),
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        llvm,
        litLines,
        EditorView.contentAttributes.of({ "aria-label": "LLVM IR" }),
        EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
          if (docChanged) onEdit(state.doc.toString());
          if (docChanged || selectionSet) onSelect([state.doc.lineAt(state.selection.main.head).number]);
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [initialText, onEdit, onSelect]);

  useEffect(() => {
    const editor = view.current;
    if (editor && verdict) editor.dispatch(setDiagnostics(editor.state, diagnostics(verdict, editor.state.doc)));
  }, [verdict]);

  useEffect(() => view.current?.dispatch({ effects: lightLines.of(lit) }), [lit]);

  return <div class="editor" ref={parent} />;
}
