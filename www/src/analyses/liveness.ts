// Which values are live into and out of each block, by iterating the data-flow equations to a fixed point.

import type { Stage } from "lowerdeck";
import { linesByBlock } from "../model/stages";
import { flowOf } from "./flow";
import { named, setOf, type Move, type Story } from "./story";

const [LIVE_IN, LIVE_OUT] = [3, 4];

const SUMMARY =
  "A value is live where some path still reads it. Live out is all that is live into a successor; live in is what " +
  "the block reads, and what is live out unless the block makes it. lowerdeck gets the same sets without iterating, " +
  "by following each value back from its uses.";

export function liveness(stage: Stage): Story {
  const { order, successors, nodes, links } = flowOf(stage);
  const values = new Set(stage.lines.flatMap(({ defs = [] }) => defs.map(({ name }) => name)));
  const blocks = order.map((name) => {
    const lines = linesByBlock(stage).get(name) ?? [];
    const makes = new Set(lines.flatMap(({ defs = [] }) => defs.map((value) => value.name)));
    const reads = new Set(lines.flatMap(({ uses = [] }) => uses).filter((use) => values.has(use) && !makes.has(use)));
    return { name, makes, reads };
  });
  const liveIn = new Map(order.map((name) => [name, new Set<string>()]));
  const liveOut = new Map(order.map((name) => [name, new Set<string>()]));
  const grow = (set = new Set<string>(), members: string[]) =>
    members.filter((name) => !set.has(name) && set.add(name));
  const moves: Move[] = [];
  for (let round = 1, before = -1; before < moves.length; round++) {
    before = moves.length;
    for (const { name, makes, reads } of blocks.toReversed()) {
      const leaving = grow(
        liveOut.get(name),
        successors(name).flatMap((next) => [...(liveIn.get(next) ?? [])]),
      );
      const read = grow(liveIn.get(name), [...reads]);
      const passing = grow(
        liveIn.get(name),
        leaving.filter((value) => !makes.has(value)),
      );
      if (leaving.length + read.length === 0) continue;
      const clauses = [
        leaving.length > 0 && `What follows needs ${named(leaving)}.`,
        read.length > 0 && `The block itself reads ${named(read)} from earlier ones.`,
        passing.length > 0 && `It does not make ${named(passing)}, which must be live on the way in too.`,
        leaving.length > 0 &&
          leaving.every((value) => makes.has(value)) &&
          "That is made here, so it goes no further up.",
      ];
      moves.push({
        subject: name,
        sentence: `Round ${round}, \`${name}\`. ${clauses.filter(Boolean).join(" ")}`,
        cells: [
          [name, LIVE_IN, setOf(liveIn.get(name) ?? [])],
          [name, LIVE_OUT, setOf(liveOut.get(name) ?? [])],
        ],
      });
    }
    if (before === moves.length) {
      moves.push({ sentence: `Round ${round} adds nothing to any set, so they are at their fixed point.` });
      break;
    }
  }
  return {
    summary: SUMMARY,
    heads: ["Block", "Reads", "Makes", "Live in", "Live out"],
    rows: blocks.map(({ name, makes, reads }) => [name, setOf(reads), setOf(makes), setOf([]), setOf([])]),
    shape: "layers",
    nodes,
    links,
    moves,
  };
}
