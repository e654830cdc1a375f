// Lays out graphs, which takes too long for the page's own thread.

import { Graph, layout, type Point } from "@dagrejs/dagre";
import type { Layout, Sketch } from "./layout";

function arrange({ nodes, edges, rankGap }: Sketch): Layout {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ nodesep: 28, edgesep: 14, ranksep: rankGap, marginx: 24, marginy: 20 });
  nodes.forEach(({ width, height, margin = 0 }, index) =>
    graph.setNode(String(index), { width: width + 2 * margin, height }),
  );
  const keys = edges.map(({ from, to, labelWidth }, index) => {
    const key = { v: String(from), w: String(to), name: String(index) };
    graph.setEdge(key, { width: labelWidth, height: labelWidth && 16, labelpos: "c" });
    return key;
  });
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    nodes: nodes.map(({ width, height }, index) => {
      const { x = 0, y = 0 } = graph.node(String(index));
      return { x: x - width / 2, y: y - height / 2, width, height };
    }),
    edges: keys.map((key) => {
      const { points = [], x = 0, y = 0 } = graph.edge(key) as Partial<Point> & { points?: Point[] };
      return { bends: points.slice(1, -1), label: { x, y } };
    }),
  };
}

self.onmessage = ({ data }: MessageEvent<Sketch>) => self.postMessage(arrange(data));
