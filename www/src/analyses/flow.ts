// A stage's control flow, as the analyses need it.

import type { Stage } from "lowerdeck";
import { cached } from "../model/collections";
import type { Link, Node } from "./story";

export interface Flow {
  /** The blocks that can be reached, each before those that it leads forwards to. */
  order: string[];
  successors: (block: string) => string[];
  predecessors: (block: string) => string[];
  nodes: Node[];
  links: Link[];
}

export const flowOf = cached(({ blocks }: Stage): Flow => {
  const targets = new Map(blocks.map(({ name, edges }) => [name, edges.map(({ to }) => to)]));
  const successors = (block: string) => targets.get(block) ?? [];
  const sources = new Map<string, string[]>();
  const finished: string[] = [];
  const visit = (block: string) => {
    sources.set(block, []);
    for (const next of successors(block).toReversed()) if (!sources.has(next)) visit(next);
    finished.push(block);
  };
  if (blocks[0]) visit(blocks[0].name);
  const order = finished.reverse();
  for (const block of order) successors(block).forEach((next) => sources.get(next)?.push(block));
  const reached = blocks.filter(({ name }) => sources.has(name));
  return {
    order,
    successors,
    predecessors: (block) => sources.get(block) ?? [],
    nodes: order.map((name) => ({ key: name, label: name, row: name })),
    links: reached.flatMap(({ name, edges }) =>
      edges.map(({ to, isBack }): Link => ({ from: name, to, kind: isBack ? "back" : undefined })),
    ),
  };
});
