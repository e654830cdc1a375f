// One block's selection DAG. Values flow down, from a node's typed ports to its users; chains order the side effects.

import type { DagNode, Line, Stage } from "lowerdeck";
import { useMemo } from "preact/hooks";
import { groupBy, largest } from "../model/collections";
import { dagAfter } from "../model/merge";
import { provenance, stage as current, stageBefore } from "../state/results";
import { linkedTo } from "../state/selection";
import { lineInFocus, step, stepLines } from "../state/stepping";
import { chosen, update } from "../state/store";
import { CHAR_WIDTH, Canvas, clip, overlaps, type Box } from "../ui/canvas";
import { SvgCode } from "../ui/code";
import { Select } from "../ui/controls";
import { FocusSwitch, isFocused, neighbourhood } from "./focus";
import { arrowhead, curve, port, useLayout, type Point } from "./layout";
import { Waiting } from "./waiting";

const LABEL_HEIGHT = 26;
const PORT_HEIGHT = 17;
const MAX_CHARS = 28;
const ID_WIDTH = 24;

function graphOf(all: DagNode[], centre: DagNode | undefined) {
  const pairs = all.flatMap(({ id, inputs }) => inputs.map(({ node }): [number, number] => [node, id]));
  const near = isFocused(all.length) ? neighbourhood((centre ?? all.at(-1))?.id, pairs) : undefined;
  const nodes = all.filter(({ id }) => near?.has(id) ?? true);
  const places = new Map(nodes.map(({ id }, place) => [id, place]));
  const edges = nodes.flatMap(({ inputs }, to) =>
    inputs.flatMap((input, slot) => {
      const from = places.get(input.node);
      return from === undefined ? [] : [{ ...input, from, to, slot }];
    }),
  );
  const sizeOf = ({ label, results, inputs }: DagNode) => {
    const ports = results.length * (largest(results.map(({ length }) => length)) * 6.6 + 12);
    return {
      width: Math.max(Math.min(label.length, MAX_CHARS) * CHAR_WIDTH + 24, ports, inputs.length * 14),
      margin: ID_WIDTH / 2,
      height: LABEL_HEIGHT + (results.length > 0 ? PORT_HEIGHT : 0),
    };
  };
  const sketch = {
    rankGap: 40,
    nodes: nodes.map(sizeOf),
    edges: edges.map(({ from, to }) => ({ from, to, labelWidth: 0 })),
  };
  return { nodes, edges, sketch, total: all.length };
}

/** Every second bend is in a layer of nodes, which an edge must cross straight. The rest are between layers. */
function pastLayer({ x, y }: Point, index: number): Point[] {
  const reach = (LABEL_HEIGHT + PORT_HEIGHT) / 2;
  return index % 2 === 1 ? [y - reach, y + reach].map((y) => ({ x, y })) : [];
}

export function Dag({ stage }: { stage: Stage }) {
  const index = step.value && stage === current.value ? chosen.step.value : null;
  const nodes = useMemo(
    () => (index === null ? stage.dag : dagAfter(stageBefore(stage), stage, index)),
    [stage, index],
  );
  const blocks = groupBy(nodes ?? [], (node) => node.block);
  const line = lineInFocus(stage);
  const selection = chosen.selection.value;
  const busiest = [...blocks].sort((a, b) => b[1].length - a[1].length)[0]?.[0] ?? "";
  const block = line && blocks.has(line.block) ? line.block : busiest;
  const centre =
    selection?.kind === "block" ? undefined : blocks.get(block)?.findLast((node) => node.line === line?.id);
  const { graph, layout } = useLayout(graphOf(blocks.get(block) ?? [], centre));
  if (typeof layout !== "object") return <Waiting hasFailed={layout === "failed"} />;
  const tools = (
    <>
      <Select
        label="Block"
        value={block}
        choices={[...blocks.keys()].map((name) => [name, name])}
        onChange={(name) => update({ selection: { kind: "block", stage: stage.id, name }, step: null })}
      />
      <FocusSwitch shown={graph.nodes.length} total={graph.total} noun="nodes" />
      <span class="key is-chain">chain</span>
    </>
  );
  const focus = layout.nodes[graph.nodes.findIndex(({ id }) => id === centre?.id)];
  return (
    <Canvas
      title="Selection DAG"
      width={layout.width + ID_WIDTH / 2}
      height={layout.height}
      fitsHeight
      focus={focus}
      tools={tools}
    >
      {(visible) => (
        <>
          {graph.edges.map((edge, index) => {
            const from = layout.nodes[edge.from];
            const to = layout.nodes[edge.to];
            if (!from || !to) return null;
            const start = port(from, "bottom", edge.port, graph.nodes[edge.from]?.results.length || 1);
            const tip = port(to, "top", edge.slot, graph.nodes[edge.to]?.inputs.length ?? 1);
            const bends = (layout.edges[index]?.bends ?? []).flatMap(pastLayer);
            return (
              <g class={`edge ${edge.chain ? "is-chain" : ""}`}>
                <path class="wire" d={curve([start, ...bends, { ...tip, y: tip.y - 6 }])} />
                <path class="tip" d={arrowhead(tip, "down")} />
              </g>
            );
          })}
          {graph.nodes.map((node, index) => {
            const box = layout.nodes[index];
            const line = provenance.value.line(node.line);
            return box && line && overlaps(box, visible) && <NodeView node={node} line={line} box={box} />;
          })}
        </>
      )}
    </Canvas>
  );
}

function NodeView({ node: { id, label, results, order }, line, box }: { node: DagNode; line: Line; box: Box }) {
  const { width, height } = box;
  const text = clip(label, MAX_CHARS);
  return (
    <g
      class="node row"
      transform={`translate(${box.x} ${box.y})`}
      data-current={stepLines.value.has(line.id) ? "" : undefined}
      {...linkedTo(line)}
    >
      <title>{line.text}</title>
      <rect class="node-box" width={width} height={height} rx={6} />
      <rect class="backing" width={width} height={height} rx={6} />
      <SvgCode text={text} x={(width - text.length * CHAR_WIDTH) / 2} y={LABEL_HEIGHT / 2} />
      <text class="svg-note node-id" x={width + 3} y={6}>
        t{id}
      </text>
      {results.map((type, index) => (
        <g class="port" transform={`translate(${(width * index) / results.length} ${LABEL_HEIGHT})`}>
          <path class="rule" d={`M${width / results.length} 0H0${index > 0 ? `V${PORT_HEIGHT}` : ""}`} />
          <text class="svg-note is-middle" x={width / results.length / 2} y={PORT_HEIGHT / 2}>
            {type}
          </text>
        </g>
      ))}
      {order !== undefined && (
        <g class="order">
          <circle r={9} />
          <text>{order + 1}</text>
        </g>
      )}
    </g>
  );
}
