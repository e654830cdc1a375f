// Places the nodes of a graph in layers, from the top down.

import { useEffect, useState } from "preact/hooks";
import type { Box } from "../ui/canvas";
import LayoutWorker from "./layout-worker?worker&inline";

export interface Point {
  x: number;
  y: number;
}

/** Edges name nodes by their index. Equal sketches get equal layouts, so a graph that keeps its shape holds still. */
export interface Sketch {
  /** A margin keeps room free on both sides. */
  nodes: { width: number; height: number; margin?: number }[];
  edges: { from: number; to: number; labelWidth: number }[];
  rankGap: number;
}

export interface Layout {
  width: number;
  height: number;
  nodes: Box[];
  edges: { bends: Point[]; label: Point }[];
}

let idle: Worker | undefined;

/** Returns how to cancel. */
function arrange(sketch: Sketch, onDone: (layout: Layout | "failed") => void): () => void {
  const worker = idle ?? new LayoutWorker();
  let isDone = false;
  idle = undefined;
  worker.onmessage = ({ data }: MessageEvent<Layout>) => {
    idle?.terminate();
    [idle, isDone] = [worker, true];
    onDone(data);
  };
  worker.onerror = () => onDone("failed");
  worker.postMessage(sketch);
  return () => isDone || worker.terminate();
}

/** Gives a graph with its layout. While a new one is being laid out, that is still the one before. */
export function useLayout<Graph extends { sketch: Sketch }>(
  graph: Graph,
): { graph: Graph; layout?: Layout | "failed" } {
  const key = JSON.stringify(graph.sketch);
  const [done, setDone] = useState<{ key: string; graph: Graph; layout?: Layout | "failed" }>({ key: "", graph });
  useEffect(() => arrange(graph.sketch, (layout) => setDone({ key, graph, layout })), [key]);
  return done.key === key ? { graph, layout: done.layout } : done;
}

/** A smooth path that leaves and reaches each point vertically. */
export function curve(points: Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const last = points[index - 1];
    return last ? `C${last.x} ${(last.y + y) / 2} ${x} ${(last.y + y) / 2} ${x} ${y}` : `M${x} ${y}`;
  });
  return steps.join("");
}

/** The `index`th of `count` evenly spaced points on a box's top or bottom. */
export function port(box: Box, side: "top" | "bottom", index: number, count: number): Point {
  return { x: box.x + (box.width * (index + 0.5)) / count, y: side === "top" ? box.y : box.y + box.height };
}

export function arrowhead({ x, y }: Point, direction: "down" | "up" | "left"): string {
  const back = direction === "down" ? -7 : 7;
  return direction === "left" ? `M${x} ${y}l7 -4v8z` : `M${x} ${y}l-4 ${back}h8z`;
}
