// An edge of the control-flow graph, with its label.

import type { Edge } from "lowerdeck";
import { clip, type Box } from "../ui/canvas";
import { arrowhead, curve, type Layout } from "./layout";

const MAX_LABEL_CHARS = 20;
const LABEL_CHAR_WIDTH = 6.6;
/** How far an edge from a block to itself swings out. */
const LOOP_WIDTH = 26;

export const labelWidth = ({ label }: Edge) =>
  label ? clip(label, MAX_LABEL_CHARS).length * LABEL_CHAR_WIDTH + 10 : 0;
export const loopWidth = (edge: Edge) => LOOP_WIDTH + labelWidth(edge);

export function EdgeView({
  edge,
  from,
  to,
  route,
}: {
  edge: Edge;
  from?: Box;
  to?: Box;
  route?: Layout["edges"][number];
}) {
  if (!from || !to || !route) return null;
  const bends = edge.isBack ? route.bends.toReversed() : route.bends;
  const isUp = to.y < from.y;
  const end = (box: Box, isTop: boolean, towards = box.x) => ({
    x: Math.min(Math.max(towards, box.x + 14), box.x + box.width - 14),
    y: isTop ? box.y : box.y + box.height,
  });
  const start = end(from, isUp, bends[0]?.x);
  const tip = end(to, !isUp, bends.at(-1)?.x);
  return (
    <g class={`edge ${edge.isBack ? "is-back" : ""}`}>
      <path class="wire" d={curve([start, ...bends, { ...tip, y: tip.y + (isUp ? 6 : -6) }])} />
      <path class="tip" d={arrowhead(tip, isUp ? "up" : "down")} />
      {edge.label && <EdgeLabel edge={edge} {...route.label} />}
    </g>
  );
}

function EdgeLabel({ edge, x, y }: { edge: Edge; x: number; y: number }) {
  return (
    <text class="edge-label" x={x} y={y}>
      <title>{edge.label}</title>
      {clip(edge.label, MAX_LABEL_CHARS)}
    </text>
  );
}

/** An edge from a block to itself, drawn from that block's own corner. */
export function SelfLoop({ edge, box: { width, height } }: { edge: Edge; box: Box }) {
  return (
    <g class="edge is-back" transform={`translate(${width} 0)`}>
      <path class="wire" d={`M0 ${height - 10}C${LOOP_WIDTH} ${height - 10} ${LOOP_WIDTH} 12 6 12`} />
      <path class="tip" d={arrowhead({ x: 0, y: 12 }, "left")} />
      <EdgeLabel edge={edge} x={LOOP_WIDTH + labelWidth(edge) / 2 - 4} y={height / 2} />
    </g>
  );
}
