// The main editor, which takes part in the selection: its caret and pointer light the stages, and they light it.

import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { computed, effect } from "@preact/signals";
import { isSameAnchor, type Anchor } from "../model/anchor";
import { stepping } from "../machine/editor";
import { editSource } from "../state/editing";
import { isStale, stages, trace, verdict } from "../state/results";
import { hover, hovered, lightOf, pinned, selected, togglePin } from "../state/selection";
import { chosen, update } from "../state/store";
import { openings } from "../state/work";
import { functionAround } from "./definitions";
import { Editor } from "./editor";
import { litExpressions } from "./expressions";

type Lights = [line: number, attributes: Record<string, string>][];

const lights = computed((): Lights => {
  // A stale trace's line numbers are those of another text.
  const families = isStale.value ? [] : [hovered.value, selected.value, ...pinned.value];
  return Array.from(new Set(families.flatMap(({ sourceLines }) => [...sourceLines])), (line) => {
    const attributes = Object.entries(lightOf(({ sourceLines }) => sourceLines.has(line)));
    return [line, Object.fromEntries(attributes.filter((entry): entry is [string, string] => entry[1] !== undefined))];
  });
});

const setLights = StateEffect.define<Lights>();

function marksOf(lights: Lights, doc: Text) {
  const present = lights.filter(([line]) => line <= doc.lines);
  return Decoration.set(
    present.map(([line, attributes]) => Decoration.line({ attributes }).range(doc.line(line).from)),
    true,
  );
}

const litLines = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, changes, newDoc }) {
    const lights = effects.findLast((effect) => effect.is(setLights))?.value as Lights | undefined;
    return lights ? marksOf(lights, newDoc) : marks.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** The line that a selection made elsewhere leads back to, or else the first of the function. */
const selectedLine = computed(() => {
  const anchor = chosen.selection.value;
  return anchor?.kind === "source"
    ? anchor.line
    : ([...selected.value.sourceLines].at(-1) ?? stages.value[0]?.lines[0]?.sourceLines[0]);
});

const follower = ViewPlugin.define((view) => {
  // An editor takes no transaction while it reports one.
  const send = (effect: () => StateEffect<unknown>) => queueMicrotask(() => view.dispatch({ effects: effect() }));
  const stops = [
    effect(() => void (lights.value && send(() => setLights.of(lights.peek())))),
    selectedLine.subscribe((line) => {
      if (!line || view.hasFocus) return;
      send(() =>
        EditorView.scrollIntoView(view.state.doc.line(Math.min(line, view.state.doc.lines)).from, { yMargin: 40 }),
      );
    }),
  ];
  return { destroy: () => stops.forEach((stop) => stop()) };
});

/** In C it names the column too, and so the expression there. */
function anchorAt(doc: Text, position: number): Anchor {
  const { number: line, from } = doc.lineAt(position);
  return { kind: "source", line, ...(chosen.config.value.language === "c" && { column: position - from + 1 }) };
}

/** Moving the caret selects its line, and turns to its function. */
function followCaret({ transactions, state: { doc, selection } }: ViewUpdate): void {
  if (!transactions.some((transaction) => transaction.isUserEvent("select"))) return;
  const line = doc.lineAt(selection.main.head).number;
  const name = functionAround(doc, line, chosen.config.value.language);
  const shown = isStale.value ? chosen.function.value || trace.value?.function : trace.value?.function;
  const isElsewhere = name !== undefined && name !== shown && trace.value?.functions.includes(name);
  update({
    selection: anchorAt(doc, selection.main.head),
    step: null,
    ...(isElsewhere && { function: name, pins: [] }),
  });
}

function lineAt(view: EditorView, { clientY }: MouseEvent): number {
  return view.state.doc.lineAt(view.lineBlockAtHeight(clientY - view.documentTop).from).number;
}

const pointer = [
  EditorView.domEventHandlers({
    mousemove(event, view) {
      const { doc } = view.state;
      const line = doc.line(lineAt(view, event));
      const position = view.posAtCoords({ x: event.clientX - view.defaultCharacterWidth / 2, y: event.clientY }, false);
      const anchor = anchorAt(doc, Math.min(Math.max(position, line.from), line.to));
      if (!isSameAnchor(hover.value, anchor)) hover.value = anchor;
    },
    mouseleave: () => void (hover.value = null),
  }),
  // A click in the text places the caret, so it is the line's number that pins.
  lineNumbers({
    domEventHandlers: {
      click: (view, _, event) => (togglePin({ kind: "source", line: lineAt(view, event as MouseEvent) }), true),
    },
  }),
];

const extension = [litLines, litExpressions, follower, pointer, stepping, EditorView.updateListener.of(followCaret)];

export function SourceEditor() {
  return (
    <Editor
      key={openings.value}
      side="A"
      text={chosen.source.value}
      language={chosen.config.value.language}
      verdict={verdict.value}
      onEdit={editSource}
      extension={extension}
    />
  );
}
