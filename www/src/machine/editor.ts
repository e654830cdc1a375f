// While stepping, the editor lights the line that runs, and gains a gutter with breakpoints and each line's count.

import { Compartment, RangeSet, type Extension, type Text } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, ViewPlugin, gutter } from "@codemirror/view";
import { computed, effect } from "@preact/signals";
import { breakpoints, currentLine, picture, toggleBreakpoint } from "./state";

const compact = new Intl.NumberFormat("en", { notation: "compact" });

class Count extends GutterMarker {
  constructor(
    private readonly count: number,
    private readonly isBreakpoint: boolean,
  ) {
    super();
    this.elementClass = isBreakpoint ? "is-breakpoint" : "";
  }

  override eq(other: Count): boolean {
    return this.count === other.count && this.isBreakpoint === other.isBreakpoint;
  }

  override toDOM(): Node {
    const text = document.createElement("span");
    text.textContent = this.count > 0 ? compact.format(this.count) : "·";
    text.title = `${this.count} instructions of this line have run. Click for a breakpoint.`;
    return text;
  }
}

const counts = gutter({
  class: "cm-counts",
  markers({ state: { doc } }) {
    const lines = picture.peek()?.lines.filter(({ line }) => line <= doc.lines) ?? [];
    const marks = lines.map(({ line, count }) =>
      new Count(count, breakpoints.peek().includes(line)).range(doc.line(line).from),
    );
    return RangeSet.of(marks, true);
  },
  domEventHandlers: { click: ({ state }, { from }) => (toggleBreakpoint(state.doc.lineAt(from).number), true) },
});

const slot = new Compartment();
const running = Decoration.line({ class: "is-running" });
const shown = computed(() => picture.value && [picture.value, breakpoints.value]);

function extensionFor(doc: Text, line: number | undefined): Extension {
  const lit = line && line <= doc.lines ? Decoration.set(running.range(doc.line(line).from)) : Decoration.none;
  return [counts, EditorView.decorations.of((view) => (view.state.doc === doc ? lit : Decoration.none))];
}

const follower = ViewPlugin.define((view) => {
  const show = () => {
    const { doc } = view.state;
    const line = currentLine.peek();
    const isThere = line !== undefined && line <= doc.lines && !view.hasFocus;
    const scroll = isThere ? [EditorView.scrollIntoView(doc.line(line).from, { yMargin: 40 })] : [];
    view.dispatch({ effects: [slot.reconfigure(shown.peek() ? extensionFor(doc, line) : []), ...scroll] });
  };
  // An editor takes no transaction while it reports one.
  return { destroy: effect(() => void (shown.value, queueMicrotask(show))) };
});

export const stepping = [slot.of([]), follower];
