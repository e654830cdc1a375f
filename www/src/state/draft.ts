// Keeps the state across reloads.

import { stateOf, type State } from "./state";
import { state } from "./store";

const KEY = "lowerdeck.draft";
const DELAY_MS = 500;

export function loadDraft(): State | undefined {
  try {
    const draft = JSON.parse(localStorage.getItem(KEY) ?? "null") as State | null;
    return draft?.version === 1 && typeof draft.source === "string" ? stateOf(draft) : undefined;
  } catch {
    return undefined;
  }
}

/** Calls `onSave` with whether the browser took each draft: storage can be full, or forbidden. */
export function keepDrafts(onSave: (isSaved: boolean) => void): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let saved = state.peek();
  const save = () => {
    if (saved === state.peek()) return;
    saved = state.peek();
    try {
      localStorage.setItem(KEY, JSON.stringify(saved));
      onSave(true);
    } catch {
      onSave(false);
    }
  };
  state.subscribe(() => {
    clearTimeout(timer);
    timer = setTimeout(save, DELAY_MS);
  });
  addEventListener("pagehide", save);
}
