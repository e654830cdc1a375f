// Follows and moves the visible part of a scrolling element.

import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Box } from "./canvas";

/** A shorter drag is a click. */
const DRAG_PIXELS = 4;

export function useViewport(scroller: RefObject<HTMLElement | null>): Box {
  const [box, setBox] = useState({ x: 0, y: 0, width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const measure = () =>
      setBox({ x: element.scrollLeft, y: element.scrollTop, width: element.clientWidth, height: element.clientHeight });
    // Resizing within the observer's own callback could bring scroll bars, and call it again.
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    observer.observe(element);
    element.addEventListener("scroll", measure);
    measure();
    return () => observer.disconnect();
  }, []);
  return box;
}

/** The handlers that let a mouse drag a scrolling element's contents. */
export function useDragToPan() {
  const distance = useRef(0);
  return {
    onPointerDown: () => (distance.current = 0),
    onPointerMove({ buttons, pointerType, movementX, movementY, currentTarget }: PointerEvent) {
      if (buttons !== 1 || pointerType !== "mouse") return;
      distance.current += Math.hypot(movementX, movementY);
      (currentTarget as HTMLElement).scrollBy(-movementX, -movementY);
    },
    onClickCapture: (event: MouseEvent) => distance.current > DRAG_PIXELS && event.stopPropagation(),
  };
}
