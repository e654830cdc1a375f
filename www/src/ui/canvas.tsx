// A drawing that pans, zooms and exports. Panning is scrolling, so keys and touch work as they do elsewhere.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "./controls";
import { bringIntoView, useReveal } from "./reveal";
import { savePng, saveSvg } from "./save";
import { useDragToPan, useViewport } from "./viewport";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Props {
  /** Also names the exported files. */
  title: string;
  width: number;
  height: number;
  /** What to bring into sight when the selection or the step changes. */
  focus?: Box;
  /** Whether to start zoomed out so that the height fits too, as far as stays readable. */
  fitsHeight?: boolean;
  tools?: ComponentChildren;
  /** Draws at least what is within the box. */
  children: (visible: Box) => ComponentChildren;
}

/** Of the monospaced font in drawings. */
export const CHAR_WIDTH = 7.2;

const ZOOM_FACTOR = 1.25;
const READABLE_ZOOM = 0.8;

export function Canvas({ title, width, height, focus, fitsHeight, tools, children }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const viewport = useViewport(scroller);
  const drag = useDragToPan();
  const [wanted, setZoom] = useState<number | undefined>(undefined);
  const whole = Math.min(1, viewport.width / width, viewport.height / height);
  const zoom = wanted ?? Math.max(READABLE_ZOOM, fitsHeight ? whole : Math.min(1, viewport.width / width));
  const zoomBy = (factor: number) => setZoom(Math.min(4, Math.max(Math.min(whole, 0.25), zoom * factor)));

  // Zooming keeps the middle where it is.
  const lastZoom = useRef(zoom);
  useLayoutEffect(() => {
    const { x, y, width, height } = viewport;
    const ratio = zoom / lastZoom.current;
    if (wanted) scroller.current?.scrollTo((x + width / 2) * ratio - width / 2, (y + height / 2) * ratio - height / 2);
    lastZoom.current = zoom;
  }, [zoom]);
  const reveal = () => bringIntoView(scroller.current, ".focus");
  useReveal(reveal, viewport.width > 0);

  const drawing = (scale: number, visible: Box) => (
    <svg class="drawing" width={width * scale} height={height * scale} viewBox={`0 0 ${width} ${height}`}>
      <rect class="paper" width={width} height={height} />
      {focus && <rect class="focus" {...focus} />}
      {children(visible)}
    </svg>
  );
  const name = title.toLowerCase().replace(/\W+/g, "-");
  const everything = { x: 0, y: 0, width, height };
  const onWheel = (event: WheelEvent) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomBy(ZOOM_FACTOR ** -Math.sign(event.deltaY));
  };
  return (
    <figure class="canvas" aria-label={title}>
      <div class="scroller" ref={scroller} tabIndex={0} onWheel={onWheel} {...drag}>
        {drawing(zoom, scaled(viewport, 1 / zoom))}
      </div>
      <div class="canvas-tools">
        <div class="canvas-own">{tools}</div>
        <IconButton icon="minus" label="Zoom out" onClick={() => zoomBy(1 / ZOOM_FACTOR)} />
        <IconButton icon="plus" label="Zoom in" onClick={() => zoomBy(ZOOM_FACTOR)} />
        <IconButton icon="fit" label="Zoom to fit" onClick={() => setZoom(whole)} />
        <button type="button" class="quiet" title="Save as SVG" onClick={() => saveSvg(name, drawing(1, everything))}>
          SVG
        </button>
        <button type="button" class="quiet" title="Save as PNG" onClick={() => savePng(name, drawing(1, everything))}>
          PNG
        </button>
      </div>
    </figure>
  );
}

function scaled({ x, y, width, height }: Box, by: number): Box {
  return { x: x * by, y: y * by, width: width * by, height: height * by };
}

export function overlaps(a: Box, b: Box): boolean {
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
}

/** Shortens text for a drawing, which should give the whole as a tooltip. */
export function clip(text: string, length: number): string {
  const flat = text.replace(/\s*\n\s*/g, " ");
  return flat.length > length ? `${flat.slice(0, length - 1)}…` : flat;
}
