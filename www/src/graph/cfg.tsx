// The control-flow graph of a stage.

import type { Stage } from "lowerdeck";
import { linesByBlock } from "../model/stages";
import { lineInFocus } from "../state/stepping";
import { Canvas, overlaps } from "../ui/canvas";
import { BlockView, sizeOf } from "./cfg-block";
import { EdgeView, labelWidth } from "./cfg-edge";
import { FocusSwitch, isFocused, neighbourhood } from "./focus";
import { useLayout } from "./layout";
import { Waiting } from "./waiting";

function graphOf(stage: Stage, centre: string) {
  const pairs = stage.blocks.flatMap(({ name, edges }) => edges.map(({ to }): [string, string] => [name, to]));
  const near = isFocused(stage.blocks.length) ? neighbourhood(centre, pairs) : undefined;
  const blocks = stage.blocks.filter(({ name }) => near?.has(name) ?? true);
  const places = new Map(blocks.map(({ name }, place) => [name, place]));
  const contents = linesByBlock(stage);
  const nodes = blocks.map((block) => ({ block, lines: contents.get(block.name) ?? [] }));
  const edges = blocks.flatMap(({ edges }, from) =>
    edges.map((edge) => ({ edge, from, to: places.get(edge.to) ?? from })).filter(({ to }) => to !== from),
  );
  const sketch = {
    rankGap: 44,
    nodes: nodes.map(sizeOf),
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
