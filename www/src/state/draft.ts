// Keeps the user's own work across reloads. What a link or a lesson shows is not that, and leaves the draft alone.

import { readState } from "./schema";
import type { State } from "./state";
import { state } from "./store";

const KEY = "lowerdeck.draft";
const DELAY_MS = 500;

let isPaused = false;
let borrowedSource: string | undefined;
let flush = () => {};

export function loadDraft(): State | undefined {
  try {
    return readState(JSON.parse(localStorage.getItem(KEY) ?? "null"));
  } catch {
    return undefined;
  }
}

export function pauseDrafts(isOn: boolean): void {
  if (isOn) flush();
  isPaused = isOn;
}

/** Shows someone else's state. It becomes the draft only once its source is edited. */
export function borrow(other: State): void {
  flush();
  borrowedSource = other.source;
  state.value = other;
}

/** Calls `onSave` with whether the browser took each draft: storage can be full, or forbidden. */
export function keepDrafts(onSave: (isSaved: boolean) => void): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let saved = state.peek();
  flush = () => {
    if (saved === state.peek() || isPaused || state.peek().source === borrowedSource) return;
    [saved, borrowedSource] = [state.peek(), undefined];
    // A reload must now bring back the draft, and not the link that it grew from.
    if (location.hash) history.replaceState(null, "", location.href.replace(/#.*/, ""));
    try {
      localStorage.setItem(KEY, JSON.stringify(saved));
      onSave(true);
    } catch {
      onSave(false);
    }
  };
  state.subscribe(() => {
    clearTimeout(timer);
    timer = setTimeout(flush, DELAY_MS);
  });
  addEventListener("pagehide", flush);
}
