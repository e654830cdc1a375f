// Go to definition, by F12 or Ctrl-click. It reads the text as it stands, so it also works while that has errors.

import type { Text } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import type { Language } from "../model/language";
import { tokensOf } from "../syntax";

const isHeader = (text: string) => /^\s*define\b/.test(text);
const isFooter = (text: string) => text.startsWith("}");
const firstGlobal = (text: string) => tokensOf(text).find(({ kind }) => kind === "global")?.text;

/** The number of the first line of the function that a line is in. */
function headerAbove(doc: Text, line: number): number | undefined {
  for (let number = line; number > 0; number--) {
    const { text } = doc.line(number);
    if (isHeader(text)) return number;
    if (number < line && isFooter(text)) return undefined;
  }
}

/** In C, a function's first line starts at the margin, and names it before the first parenthesis. */
function cFunctionAround(doc: Text, line: number): string | undefined {
  for (let number = line; number > 0; number--) {
    const { text } = doc.line(number);
    const name = /^\w[^(=;]*\(/.test(text) ? /(\w+)\s*$/.exec(text.slice(0, text.indexOf("(")))?.[1] : undefined;
    if (name !== undefined || (number < line && isFooter(text))) return name;
  }
}

export function functionAround(doc: Text, line: number, language: Language): string | undefined {
  if (language === "c") return cFunctionAround(doc, line);
  const header = headerAbove(doc, line);
  return header === undefined
    ? undefined
    : firstGlobal(doc.line(header).text)
        ?.slice(1)
        .replace(/^"(.*)"$/, "$1");
}

/** The column at which a line defines a name, or -1. */
function definitionIn(text: string, name: string, takesParameters: boolean): number {
  if (!text.includes(name.slice(1))) return -1;
  const rest = text.trimStart();
  const own = tokensOf(text).find((token) => token.text === name)?.start ?? -1;
  if (name.startsWith("%") && rest.startsWith(`${name.slice(1)}:`)) return text.length - rest.length;
  const isAssigned = rest.startsWith(name) && /^\s*=/.test(rest.slice(name.length));
  const isFunction = /^(define|declare)\b/.test(rest) && firstGlobal(text) === name;
  return isAssigned || isFunction || (takesParameters && isHeader(text)) ? own : -1;
}

function find(doc: Text, name: string, first: number, isLocal: boolean): number | undefined {
  for (let number = first; number <= doc.lines; number++) {
    const { text, from } = doc.line(number);
    const column = definitionIn(text, name, isLocal);
    if (column >= 0) return from + column;
    if (isLocal && isFooter(text)) return undefined;
  }
}

function jump(view: EditorView, position: number): boolean {
  const { doc } = view.state;
  const line = view.state.doc.lineAt(position);
  const names = tokensOf(line.text).filter(({ kind }) => kind === "value" || kind === "global");
  const name = names.find(
    ({ start, text }) => start <= position - line.from && position - line.from <= start + text.length,
  )?.text;
  if (!name) return false;
  const header = name.startsWith("%") ? headerAbove(doc, line.number) : undefined;
  const anchor = (header && find(doc, name, header, true)) ?? find(doc, name, 1, false);
  if (anchor !== undefined) view.dispatch({ selection: { anchor }, scrollIntoView: true, userEvent: "select" });
  return anchor !== undefined;
}

export const goToDefinition = [
  keymap.of([{ key: "F12", run: (view) => jump(view, view.state.selection.main.head) }]),
  EditorView.domEventHandlers({
    mousedown: (event, view) => (event.ctrlKey || event.metaKey) && jump(view, view.posAtCoords(event, false)),
  }),
];
