// The control-flow graph, with each block's instructions in it.

import type { Block, Edge, Line, Stage } from "lowerdeck";
import { groupBy, largest } from "../model/collections";
import { provenance } from "../state/results";
import { lightOf, linkedTo, pointsAt } from "../state/selection";
import { lineInFocus, stepLines } from "../state/stepping";
import { CHAR_WIDTH, Canvas, clip, overlaps, type Box } from "../ui/canvas";
import { SvgCode } from "../ui/code";
import { FocusSwitch, isFocused, neighbourhood } from "./focus";
import { arrowhead, curve, useLayout, type Layout } from "./layout";
import { Waiting } from "./waiting";

const [TITLE_HEIGHT, ROW_HEIGHT, PADDING] = [24, 18, 10];
const [MAX_ROWS, MAX_CHARS, MAX_LABEL_CHARS] = [14, 44, 20];
/** Room for an edge from a block to itself. */
const LOOP_WIDTH = 26;

const ownEdge = ({ name, edges }: Block) => edges.find(({ to }) => to === name);

const labelWidth = ({ label }: Edge) => (label ? clip(label, MAX_LABEL_CHARS).length * 6.6 + 10 : 0);

function marginOf(block: Block): number {
  const edge = ownEdge(block);
  return edge ? LOOP_WIDTH + labelWidth(edge) : 0;
}

function graphOf(stage: Stage, centre: string) {
  const pairs = stage.blocks.flatMap(({ name, edges }) => edges.map(({ to }): [string, string] => [name, to]));
  const near = isFocused(stage.blocks.length) ? neighbourhood(centre, pairs) : undefined;
  const blocks = stage.blocks.filter(({ name }) => near?.has(name) ?? true);
  const [places, contents] = [
    new Map(blocks.map(({ name }, place) => [name, place])),
    groupBy(stage.lines, (line) => line.block),
  ];
  const nodes = blocks.map((block) => ({ block, lines: contents.get(block.name) ?? [] }));
  const edges = blocks.flatMap(({ edges }, from) =>
    edges.map((edge) => ({ edge, from, to: places.get(edge.to) ?? from })).filter(({ to }) => to !== from),
  );
  const sketch = {
    rankGap: 44,
    nodes: nodes.map(({ block, lines }) => ({
      margin: marginOf(block),
      width:
        Math.min(
          largest(
            lines.map(({ text }) => text.length),
            21,
          ),
          MAX_CHARS,
        ) *
          CHAR_WIDTH +
        2 * PADDING,
      height: TITLE_HEIGHT + Math.min(lines.length, MAX_ROWS + 1) * ROW_HEIGHT + 8,
    })),
    // Laid out as if they went forwards, back edges leave the blocks in the order in which they run.
    edges: edges.map(({ edge, from, to }) => ({
      ...(edge.isBack ? { from: to, to: from } : { from, to }),
      labelWidth: labelWidth(edge),
    })),
  };
  return { nodes, edges, sketch };
}

export function ControlFlowGraph({ stage }: { stage: Stage }) {
  const centre = lineInFocus(stage)?.block || (stage.blocks[0]?.name ?? "");
  const { graph, layout } = useLayout(graphOf(stage, centre));
  if (typeof layout !== "object") return <Waiting hasFailed={layout === "failed"} />;
  return (
    <Canvas
      title="Control-flow graph"
      width={layout.width}
      height={layout.height}
      fitsHeight
      focus={layout.nodes[graph.nodes.findIndex(({ block }) => block.name === centre)]}
      tools={<FocusSwitch shown={graph.nodes.length} total={stage.blocks.length} noun="blocks" />}
    >
      {(visible) => (
        <>
          {graph.edges.map(({ edge, from, to }, index) => (
            <EdgeView edge={edge} from={layout.nodes[from]} to={layout.nodes[to]} route={layout.edges[index]} />
          ))}
          {graph.nodes.map((node, index) => {
            const box = layout.nodes[index];
            return box && overlaps(box, visible) && <BlockView {...node} stage={stage.id} box={box} />;
          })}
        </>
      )}
    </Canvas>
  );
}

function EdgeView({ edge, from, to, route }: { edge: Edge; from?: Box; to?: Box; route?: Layout["edges"][number] }) {
  if (!from || !to || !route) return null;
  const [bends, isUp] = [edge.isBack ? route.bends.toReversed() : route.bends, to.y < from.y];
  const end = (box: Box, isTop: boolean, towards = box.x) => ({
    x: Math.min(Math.max(towards, box.x + 14), box.x + box.width - 14),
    y: isTop ? box.y : box.y + box.height,
  });
  const [start, tip] = [end(from, isUp, bends[0]?.x), end(to, !isUp, bends.at(-1)?.x)];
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

function BlockView({ stage, block, lines, box }: { stage: string; block: Block; lines: Line[]; box: Box }) {
  const { name, loopDepth } = block;
  const origin = provenance.value.inputBlockOf(lines);
  const notes = [
    origin && origin !== name && `from ${clip(origin, 12)}`,
    loopDepth > 1 ? `in ${loopDepth} loops` : loopDepth > 0 && "in a loop",
  ];
  const [shown, own] = [lines.length > MAX_ROWS + 1 ? lines.slice(0, MAX_ROWS) : lines, ownEdge(block)];
  const top = (row: number) => TITLE_HEIGHT + 4 + row * ROW_HEIGHT;
  return (
    <g class="node" data-loop={loopDepth || undefined} transform={`translate(${box.x} ${box.y})`}>
      <rect class="node-box" width={box.width} height={box.height} rx={6} />
      <g {...pointsAt(() => ({ kind: "block", stage, name }))}>
        <rect class="node-title" x={1} y={1} width={box.width - 2} height={TITLE_HEIGHT - 1} rx={5} />
        <text class="svg-code is-strong" x={PADDING} y={13}>
          {clip(name, Math.floor(box.width / CHAR_WIDTH / 2))}
        </text>
        <text class="svg-note is-end" x={box.width - PADDING} y={13}>
          {notes.filter(Boolean).join(", ")}
        </text>
      </g>
      {shown.map((line, row) => (
        <g class="row" data-current={stepLines.value.has(line.id) ? "" : undefined} {...linkedTo(line)}>
          <title>{line.text}</title>
          <rect class="backing" x={1} y={top(row)} width={box.width - 2} height={ROW_HEIGHT} />
          <SvgCode text={clip(line.text, MAX_CHARS)} x={PADDING} y={top(row + 0.5)} />
        </g>
      ))}
      {shown !== lines && (
        <g {...lightOf((family) => lines.slice(MAX_ROWS).some(({ id }) => family.lines.has(id)))}>
          <rect class="backing" x={1} y={top(MAX_ROWS)} width={box.width - 2} height={ROW_HEIGHT} />
          <text class="svg-note" x={PADDING} y={top(MAX_ROWS + 0.5)}>
            and {lines.length - MAX_ROWS} more, in Text
          </text>
        </g>
      )}
      {own && (
        <g class="edge is-back" transform={`translate(${box.width} 0)`}>
          <path class="wire" d={`M0 ${box.height - 10}C${LOOP_WIDTH} ${box.height - 10} ${LOOP_WIDTH} 12 6 12`} />
          <path class="tip" d={arrowhead({ x: 0, y: 12 }, "left")} />
          <EdgeLabel edge={own} x={LOOP_WIDTH + labelWidth(own) / 2 - 4} y={box.height / 2} />
        </g>
      )}
    </g>
  );
}
