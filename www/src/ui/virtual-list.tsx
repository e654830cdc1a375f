// A scrolling list of any length. Items may differ in height; only the runs of them near the viewport are drawn.

import type { ComponentChildren, RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { upTo } from "../model/collections";
import { bringIntoView, useKeptInView, useReveal } from "./reveal";

interface Props<Item> {
  items: Item[];
  /** A guess at an item's height, in pixels. */
  itemHeight: number;
  /** The index of the item to bring into sight when the selection or the step changes. */
  focus: number;
  /** The focus is also brought into sight when this changes. */
  visit?: unknown;
  class: string;
  header?: ComponentChildren;
  children: (item: Item, index: number) => ComponentChildren;
}

/** About a screenful. */
const RUN_PIXELS = 800;

export function VirtualList<Item>({ items, itemHeight, focus, visit, header, children, ...rest }: Props<Item>) {
  const scroller = useRef<HTMLDivElement>(null);
  const length = Math.ceil(RUN_PIXELS / itemHeight);
  useReveal(() => bringIntoView(scroller.current, "[data-focus]"), visit);
  useKeptInView(scroller, "[data-focus]");
  return (
    <div class={`scroller ${rest.class}`} ref={scroller} tabIndex={0}>
      {header}
      {upTo(Math.ceil(items.length / length)).map((run) => {
        const start = run * length;
        const end = Math.min((run + 1) * length, items.length);
        const draw = (item: Item, index: number) => (
          <div class="item" data-focus={start + index === focus ? "" : undefined}>
            {children(item, start + index)}
          </div>
        );
        return (
          <Run
            root={scroller}
            guess={(end - start) * itemHeight}
            isWanted={run === 0 || (start <= focus && focus < end)}
          >
            {() => items.slice(start, end).map(draw)}
          </Run>
        );
      })}
    </div>
  );
}

interface RunProps {
  root: RefObject<HTMLElement | null>;
  guess: number;
  isWanted: boolean;
  children: () => ComponentChildren;
}

function Run({ root, guess, isWanted, children }: RunProps) {
  const element = useRef<HTMLDivElement>(null);
  const height = useRef<number | undefined>(undefined);
  const [isNear, setNear] = useState(false);
  useEffect(() => {
    const notice = (entries: IntersectionObserverEntry[]) => {
      height.current = entries.at(-1)?.boundingClientRect.height;
      setNear(entries.at(-1)?.isIntersecting ?? false);
    };
    const observer = new IntersectionObserver(notice, { root: root.current, rootMargin: "400px" });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => void (height.current = undefined), [guess]);
  const isDrawn = isNear || isWanted;
  return (
    <div ref={element} style={{ height: isDrawn ? undefined : `${height.current ?? guess}px` }}>
      {isDrawn && children()}
    </div>
  );
}
