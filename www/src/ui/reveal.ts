import { useLayoutEffect } from "preact/hooks";
import { chosen } from "../state/store";

/** Calls `scroll` when the user turns to something else. Recompiling alone leaves the view where it is. */
export function useReveal(scroll: () => void, ...also: unknown[]): void {
  useLayoutEffect(scroll, [JSON.stringify(chosen.selection.value), chosen.step.value, chosen.stage.value, ...also]);
}

/** Scrolls as little as it takes. `scrollIntoView` would also scroll the whole page, and any page that embeds it. */
export function bringIntoView(scroller: HTMLElement | null, selector: string): void {
  const inner = scroller?.querySelector(selector)?.getBoundingClientRect();
  if (!scroller || !inner) return;
  const outer = scroller.getBoundingClientRect();
  const zoom = outer.width / scroller.offsetWidth || 1;
  // Of something too large to fit, the start is shown.
  const by = (start: number, end: number) => (start < 0 ? start : Math.min(start, Math.max(end, 0))) / zoom;
  scroller.scrollBy(
    by(inner.left - outer.left, inner.right - outer.right),
    by(inner.top - outer.top, inner.bottom - outer.bottom),
  );
}
