// The keys that work anywhere on the page.

import { toggleRun } from "./state/running";
import { moveStage, progress, seek } from "./state/stepping";
import { update } from "./state/store";

/** Not while typing. */
const KEYS: Record<string, () => void> = {
  "[": () => moveStage(-1),
  "]": () => moveStage(1),
  ",": () => seek(progress.value - 1),
  ".": () => seek(progress.value + 1),
  "/": () => document.getElementById("search")?.focus(),
  Escape: () => update({ selection: null, pins: [], step: null }),
};

export function onKeyDown(event: KeyboardEvent): void {
  const isCommand = event.ctrlKey || event.metaKey;
  const isTyping = (event.target as Element).closest(
    ".editor, textarea, select, input:not([type=range], [type=checkbox])",
  );
  if (isCommand && event.key === "Enter") toggleRun();
  else if (isCommand || isTyping || !(event.key in KEYS) || document.querySelector(":popover-open")) return;
  else KEYS[event.key]?.();
  event.preventDefault();
}
