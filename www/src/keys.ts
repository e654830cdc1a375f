// The keys that work anywhere on the page.

import { goBack, goOn } from "./lessons/presenting";
import { lesson } from "./lessons/progress";
import { MACHINE_KEYS, MACHINE_SHORTCUTS } from "./machine/keys";
import { isStepping, move, toggleStepping } from "./machine/state";
import { embedding, isProjecting } from "./state/layout";
import { toggleRun } from "./state/running";
import { moveStage, progress, seek, total } from "./state/stepping";
import { update } from "./state/store";

export const SHORTCUTS = [
  ["[ ]", "Previous and next stage"],
  [", .", "Previous and next step"],
  ["/", "Search this stage"],
  ["Ctrl+F", "In the editor: find and replace"],
  ["↑ ↓", "Walk the lines of a view or graph"],
  ["Enter", "Pin the selected line"],
  ["Ctrl+Enter", "Run"],
  ...MACHINE_SHORTCUTS,
  ["Esc", "Leave the editor; clear the pins"],
  ["P", "Projector mode"],
  ["PgUp PgDn", "In a lesson or when projecting: back and on, as a clicker does"],
  ["?", "These keys"],
] as const;

/** Not while typing. */
const KEYS: Record<string, () => void> = {
  "[": () => moveStage(-1),
  "]": () => moveStage(1),
  ",": () => seek(progress.value - 1),
  ".": () => seek(progress.value + 1),
  "/": () => document.getElementById("search")?.focus(),
  "?": () => document.getElementById("keys")?.showPopover(),
  s: toggleStepping,
  p: () => (isProjecting.value = !isProjecting.value && !embedding),
  Escape: () => (isProjecting.value ? (isProjecting.value = false) : update({ selection: null, pins: [], step: null })),
};

/** Goes through the lesson, or else takes a step, and goes on to the next stage after the last. */
function click(by: 1 | -1): void {
  const taken = progress.value + by;
  if (lesson.value) return by > 0 ? goOn() : goBack();
  if (isStepping.value) return move("instruction", by < 0);
  if (taken >= 0 && taken <= total.value) return seek(taken);
  moveStage(by);
  if (by < 0) seek(total.value);
}

/** What clickers send. In an iframe, they only arrive while it has the focus. */
const SLIDE_KEYS: Record<string, () => void> = {
  PageUp: () => click(-1),
  PageDown: () => click(1),
  ArrowLeft: () => click(-1),
  ArrowRight: () => click(1),
};

export function onKeyDown(event: KeyboardEvent): void {
  const isCommand = event.ctrlKey || event.metaKey;
  const target = event.target as Element;
  const isTyping = target.closest(".editor, textarea, select, input:not([type=range], [type=checkbox])");
  const isPresenting = isProjecting.value || embedding || (lesson.value && event.key.startsWith("Page"));
  const takesSlideKeys = isPresenting && !event.defaultPrevented && !target.matches("input");
  const own = isStepping.value ? MACHINE_KEYS[event.key] : undefined;
  const action = own ?? KEYS[event.key] ?? (takesSlideKeys ? SLIDE_KEYS[event.key] : undefined);
  if (isCommand && event.key === "Enter") toggleRun();
  else if (isCommand || isTyping || !action || document.querySelector(":popover-open")) return;
  else action();
  event.preventDefault();
}
