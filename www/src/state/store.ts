// Holds the state. Views read `chosen`, so each is drawn again only when a part that it reads changes.

import { computed, signal, type ReadonlySignal } from "@preact/signals";
import { DEFAULT_STATE, type State } from "./state";

export const state = signal(DEFAULT_STATE);

export function update(change: Partial<State>): void {
  state.value = { ...state.peek(), ...change };
}

export const chosen = Object.fromEntries(
  Object.keys(DEFAULT_STATE).map((key) => [key, computed(() => state.value[key as keyof State])]),
) as { [Key in keyof State]: ReadonlySignal<State[Key]> };
