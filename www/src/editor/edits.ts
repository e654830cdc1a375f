// What an edit did to the old text, for whatever is attached to its lines.

import type { ViewUpdate } from "@codemirror/view";
import type { Edit } from "../state/editing";
import { isOverwrite } from "../state/work";

export function editOf({ startState: { doc: old }, state: { doc }, changes }: ViewUpdate): Edit {
  const deleted: { from: number; to: number }[] = [];
  changes.iterChangedRanges((from, to) => void deleted.push({ from, to }));
  const lost = deleted.reduce((sum, { from, to }) => sum + to - from, 0);

  const moveLine = (number: number) => {
    if (number < 1 || number > old.lines) return undefined;
    const { from, text } = old.line(number);
    const start = from + text.length - text.trimStart().length;
    const end = from + text.trimEnd().length;
    const isGone = start < end && deleted.some((range) => range.from <= start && end <= range.to);
    return isGone ? undefined : doc.lineAt(changes.mapPos(start, 1)).number;
  };
  return { text: doc.toString(), moveLine, overwrites: isOverwrite(lost, old.length) };
}
