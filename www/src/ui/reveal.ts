import { useLayoutEffect } from "preact/hooks";
import { chosen } from "../state/store";

/** Calls `scroll` when the user turns to something else. Recompiling alone leaves the view where it is. */
export function useReveal(scroll: () => void, ...also: unknown[]): void {
  useLayoutEffect(scroll, [JSON.stringify(chosen.selection.value), chosen.step.value, chosen.stage.value, ...also]);
}
