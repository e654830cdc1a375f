// An analysis's graph: in layers from the top down, or in a circle.

import { arrowhead, curve, useLayout, type Layout, type Point } from "../graph/layout";
import { Waiting } from "../graph/waiting";
import { largest } from "../model/collections";
import { CHAR_WIDTH, Canvas, clip, type Box } from "../ui/canvas";
import type { Link, Node, Story, after } from "./story";

const MAX_CHARS = 14;
const LINE_HEIGHT = 22;
const NOTE_HEIGHT = 12;
const MARGIN = 12;
const LOOP_WIDTH = 18;

interface Props {
  title: string;
  story: Story;
  /** How many moves are shown. */
  count: number;
  marks: ReturnType<typeof after>["marks"];
  subject: string | undefined;
}

function sizesOf({ nodes, moves }: Story) {
  const notes = new Map(
    moves.flatMap(({ marks = [] }) => marks.filter(([, note]) => note).map(([key, note]) => [key, note])),
  );
  return nodes.map(({ key, label }) => ({
    width: largest([Math.min(label.length, MAX_CHARS), notes.get(key)?.length ?? 0]) * CHAR_WIDTH + 14,
    height: LINE_HEIGHT + (notes.has(key) ? NOTE_HEIGHT : 0),
  }));
}

export const Drawing = (props: Props) =>
  props.story.shape === "circle" ? <Circle {...props} /> : <Layers {...props} />;

function Circle(props: Props) {
  const sizes = sizesOf(props.story);
  const widest = largest(sizes.map(({ width }) => width));
  const radii = { x: Math.max(widest, (widest * sizes.length) / 5), y: Math.max(50, 10 * sizes.length) };
  const boxes = sizes.map((size, index) => {
    const angle = (2 * Math.PI * index) / sizes.length;
    const x = MARGIN + (widest - size.width) / 2 + radii.x * (1 + Math.sin(angle));
    return { ...size, x, y: MARGIN + radii.y * (1 - Math.cos(angle)) };
  });
  const whole = { width: 2 * (radii.x + MARGIN) + widest, height: 2 * (radii.y + MARGIN) + LINE_HEIGHT + NOTE_HEIGHT };
  return <Placed {...props} layout={{ ...whole, nodes: boxes, edges: [] }} />;
}

function Layers(props: Props) {
  const { story } = props;
  const place = (key: string) => story.nodes.findIndex((node) => node.key === key);
  // Laid out as if they went forwards, back edges leave the blocks in the order in which they run.
  const ends = ({ from, to, kind }: Link) => (kind === "back" ? [to, from] : [from, to]).map(place) as [number, number];
  const edges = story.links.map(ends).map(([from, to]) => ({ from, to, labelWidth: 0 }));
  const { graph, layout } = useLayout({ story, sketch: { rankGap: 16, nodes: sizesOf(story), edges } });
  if (typeof layout !== "object") return <Waiting hasFailed={layout === "failed"} />;
  return <Placed {...props} story={graph.story} layout={layout} />;
}

function Placed({ title, story, count, marks, subject, layout }: Props & { layout: Layout }) {
  const boxes = new Map(story.nodes.map(({ key }, index) => [key, layout.nodes[index]]));
  const focus = layout.nodes[story.nodes.findIndex(({ row }) => row !== undefined && row === subject)];
  const draw = () => (
    <>
      {story.links.map((link, index) => {
        const [from, to] = [boxes.get(link.from), boxes.get(link.to)];
        if (!from || !to || link.kind === "rank" || (link.since ?? 0) > count) return null;
        return (
          <g
            class={`edge ${link.kind === "back" ? "is-back" : ""}`}
            data-current={subject && link.since === count ? "" : undefined}
          >
            {story.shape === "circle" ? (
              <Chord from={from} to={to} />
            ) : (
              <Arrow from={from} to={to} bends={layout.edges[index]?.bends ?? []} />
            )}
          </g>
        );
      })}
      {story.nodes.map((node, index) => {
        const box = layout.nodes[index];
        const isCurrent = node.row !== undefined && node.row === subject;
        return (
          box && <Label {...{ node, box, isCurrent }} {...marks.get(node.key)} isAhead={(node.since ?? 0) > count} />
        );
      })}
    </>
  );
  return (
    <Canvas title={title} width={layout.width} height={layout.height} fitsHeight focus={focus}>
      {draw}
    </Canvas>
  );
}

const middle = ({ x, y, width, height }: Box): Point => ({ x: x + width / 2, y: y + height / 2 });

function Chord({ from, to }: { from: Box; to: Box }) {
  const [start, end] = [middle(from), middle(to)];
  return <path class="wire" d={`M${start.x} ${start.y}L${end.x} ${end.y}`} />;
}

function Arrow({ from, to, bends }: { from: Box; to: Box; bends: Point[] }) {
  if (from === to) {
    const [right, bottom] = [from.x + from.width, from.y + from.height];
    return (
      <>
        <path
          class="wire"
          d={`M${right} ${bottom - 5}C${right + LOOP_WIDTH} ${bottom} ${right + LOOP_WIDTH} ${from.y} ${right + 6} ${from.y + 6}`}
        />
        <path class="tip" d={arrowhead({ x: right, y: from.y + 6 }, "left")} />
      </>
    );
  }
  const isUp = to.y < from.y;
  const route = isUp ? bends.toReversed() : bends;
  const end = (box: Box, isTop: boolean, towards = middle(box).x) => ({
    x: Math.min(Math.max(towards, box.x + 8), box.x + box.width - 8),
    y: isTop ? box.y : box.y + box.height,
  });
  const tip = end(to, !isUp, route.at(-1)?.x);
  return (
    <>
      <path class="wire" d={curve([end(from, isUp, route[0]?.x), ...route, { ...tip, y: tip.y + (isUp ? 6 : -6) }])} />
      <path class="tip" d={arrowhead(tip, isUp ? "up" : "down")} />
    </>
  );
}

interface LabelProps {
  node: Node;
  box: Box;
  isCurrent: boolean;
  isAhead: boolean;
  note?: string;
  hue?: number;
}

function Label({ node, box, isCurrent, isAhead, note, hue }: LabelProps) {
  const centre = { x: box.width / 2, y: LINE_HEIGHT / 2 };
  const flags = { "data-active": isCurrent ? "" : undefined, "data-ahead": isAhead ? "" : undefined };
  return (
    <g class="cell node" data-hue={hue} {...flags} transform={`translate(${box.x} ${box.y})`}>
      <title>{node.label}</title>
      {node.row !== undefined && <rect width={box.width} height={box.height} rx={5} />}
      <text class={node.row === undefined ? "svg-note is-middle" : undefined} {...centre}>
        {clip(node.label, MAX_CHARS)}
      </text>
      <text class="svg-note is-middle is-strong" x={centre.x} y={LINE_HEIGHT + 3}>
        {note}
      </text>
    </g>
  );
}
