import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { shownSetting } from "../state/results";
import { chosen } from "../state/store";

/** What has to be scrolled to gets this much room beside it, in pixels. */
const MARGIN = 24;

/** Calls `scroll` when the user turns to something else, or to other options. An edit leaves the view alone. */
export function useReveal(scroll: () => void, ...also: unknown[]): void {
  const subject = [
    JSON.stringify(chosen.selection.value),
    chosen.step.value,
    chosen.moved.value,
    chosen.stage.value,
    shownSetting.value,
  ];
  useLayoutEffect(scroll, [...subject, ...also]);
}

/** Scrolls as little as it takes. `scrollIntoView` would also scroll the whole page, and any page that embeds it. */
export function bringIntoView(scroller: HTMLElement | null, selector: string): void {
  const inner = scroller?.querySelector(selector)?.getBoundingClientRect();
  if (!scroller || !inner) return;
  const outer = scroller.getBoundingClientRect();
  const heads = scroller.querySelector(".column-heads")?.getBoundingClientRect().height ?? 0;
  const zoom = outer.width / scroller.offsetWidth || 1;
  // Of something too large to fit, the start is shown.
  const by = (start: number, end: number) => {
    if (start < 0) return (start - Math.min(MARGIN, Math.max(0, start - end))) / zoom;
    return end > 0 ? Math.min(start, end + MARGIN) / zoom : 0;
  };
  scroller.scrollBy(
    by(inner.left - outer.left, inner.right - outer.right),
    by(inner.top - outer.top - heads, inner.bottom - outer.bottom),
  );
}

/** What is in sight stays so when the scroller shrinks, as it does when a panel opens below it. */
export function useKeptInView(scroller: RefObject<HTMLElement | null>, selector: string): void {
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    let lastHeight = element.getBoundingClientRect().height;
    const observer = new ResizeObserver(() => {
      const { top, height } = element.getBoundingClientRect();
      const inner = element.querySelector(selector)?.getBoundingClientRect();
      const wasInSight = inner && inner.bottom > top && inner.top < top + lastHeight;
      // A hidden scroller could not be scrolled.
      if (wasInSight || lastHeight === 0) bringIntoView(element, selector);
      lastHeight = height;
    });
    observer.observe(element, { box: "border-box" });
    return () => observer.disconnect();
  }, []);
}
