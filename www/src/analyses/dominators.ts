// Dominators by iteration and their frontiers (Cooper, Harvey and Kennedy, 2001), and where those put phis.

import type { Stage } from "lowerdeck";
import { flowOf, type Flow } from "./flow";
import { addressOf, opcodeOf, resultOf } from "./instructions";
import { named, setOf, type Link, type Move, type Story } from "./story";

const [DOMINATOR, FRONTIER, PHIS] = [1, 2, 3];

const SUMMARY =
  "A block dominates another if every path to that goes through it. Its frontier is where that ends: at joins that " +
  "other paths reach too. These steps are the textbook's iteration; lowerdeck finds the same tree by Semi-NCA.";

function findDominators({ order, predecessors }: Flow, moves: Move[]) {
  const [entry = "", ...others] = order;
  const places = new Map(order.map((block, place) => [block, place]));
  const parents = new Map([[entry, entry]]);
  const foundAt = new Map<string, number>();
  const meet = (a: string, b: string): string => {
    if (a === b) return a;
    return (places.get(a) ?? 0) > (places.get(b) ?? 0) ? meet(parents.get(a) ?? entry, b) : meet(b, a);
  };
  moves.push({ subject: entry, sentence: `Every path starts at \`${entry}\`, so it is the root of the tree.` });
  for (let hasChanged = true; hasChanged;) {
    hasChanged = false;
    for (const block of others) {
      const known = predecessors(block).filter((source) => parents.has(source));
      const parent = known.reduce(meet);
      if (parents.get(block) === parent) continue;
      const reason =
        predecessors(block).length === 1
          ? `The only way into \`${block}\` is from \`${parent}\`, which is therefore its immediate dominator.`
          : known.length === 1
            ? `Of the ways into \`${block}\`, only that from \`${parent}\` has been seen yet, so it goes below that.`
            : `\`${block}\` is entered from ${named(known)}. The last block that all those paths share is \`${parent}\`.`;
      moves.push({ subject: block, sentence: reason, cells: [[block, DOMINATOR, parent]] });
      parents.set(block, parent);
      foundAt.set(block, moves.length);
      hasChanged = true;
    }
  }
  return { parents, foundAt };
}

function findFrontiers({ order, predecessors }: Flow, parents: Map<string, string>, moves: Move[]) {
  const frontiers = new Map(order.map((block) => [block, new Set<string>()]));
  moves.push({
    sentence: "Another round changes nothing, so the tree is complete. The frontiers start empty.",
    cells: order.map((block) => [block, FRONTIER, setOf([])]),
  });
  for (const join of order.filter((block) => predecessors(block).length > 1)) {
    const passed = new Set<string>();
    for (let block of predecessors(join)) {
      for (; block !== parents.get(join); block = parents.get(block) ?? "") passed.add(block);
    }
    passed.forEach((block) => frontiers.get(block)?.add(join));
    moves.push({
      subject: join,
      sentence:
        `Paths join at \`${join}\`. Going up the tree from each way in, as far as \`${parents.get(join)}\`, passes ` +
        `${named(passed)}. So it is in the frontier of ${passed.size > 1 ? "each" : "that block"}.`,
      cells: Array.from(passed, (block) => [block, FRONTIER, setOf(frontiers.get(block) ?? [])]),
    });
  }
  return frontiers;
}

/** Compares what the frontiers ask for with the phis that the stage really made. */
function placePhis(stage: Stage, before: Stage, frontiers: Map<string, Set<string>>, moves: Move[]): void {
  const placed = new Map<string, string[]>();
  const kept = new Set(stage.lines.map(resultOf));
  const variables = before.lines.filter((line) => opcodeOf(line) === "alloca" && !kept.has(resultOf(line)));
  const stores = before.lines.filter((line) => opcodeOf(line) === "store");
  for (const variable of variables) {
    const name = resultOf(variable);
    const storing = new Set(stores.filter((store) => addressOf(store) === name).map(({ block }) => block));
    const reached = new Set([...storing].flatMap((block) => [...(frontiers.get(block) ?? [])]));
    // A phi is an assignment too. A set visits what is added while it is walked.
    for (const block of reached) frontiers.get(block)?.forEach((join) => reached.add(join));
    const made = stage.steps.filter(({ at }) => at === variable.id).flatMap(({ added }) => added);
    const homes = new Set(made.filter((line) => opcodeOf(line) === "phi").map(({ block }) => block));
    if (reached.size === 0) continue;
    homes.forEach((block) => placed.set(block, [...(placed.get(block) ?? []), name]));
    const spared = [...reached].filter((block) => !homes.has(block));
    const frontier = `\`${name}\` is stored in ${named(storing)}. Frontiers, and those of the phis in turn, lead to ${named(reached)}.`;
    const outcome =
      spared.length === 0
        ? `A phi goes ${homes.size > 1 ? "in each" : "there"}.`
        : `lowerdeck makes no phi in ${named(spared)}, where it would never be read or would have only one value.`;
    moves.push({
      subject: [...homes, ...reached][0],
      sentence: `${frontier} ${outcome}`,
      cells: Array.from(homes, (block) => [block, PHIS, setOf(placed.get(block) ?? [])]),
    });
  }
}

export function dominators(stage: Stage, before: Stage | undefined): Story {
  const flow = flowOf(stage);
  const moves: Move[] = [];
  const { parents, foundAt } = findDominators(flow, moves);
  const frontiers = findFrontiers(flow, parents, moves);
  const makesPhis = stage.id === "mem2reg" && before !== undefined;
  if (makesPhis) placePhis(stage, before, frontiers, moves);
  const heads = ["Block", "Dominator", "Frontier", ...(makesPhis ? ["Phis for"] : [])];
  const [entry = ""] = flow.order;
  const inTree = (block: string) => `tree ${block}`;
  const branches = Array.from(foundAt, ([block, since]): Link => ({
    from: inTree(parents.get(block) ?? ""),
    to: inTree(block),
    since,
  }));
  return {
    summary: SUMMARY,
    heads,
    rows: flow.order.map((block) => heads.map((_, column) => (column === 0 ? block : ""))),
    shape: "layers",
    nodes: [
      ...flow.order.map((block) => ({ key: inTree(block), label: block, row: block, since: foundAt.get(block) })),
      { key: " tree", label: "Dominator tree" },
      ...flow.nodes,
      { key: " flow", label: "Control flow" },
    ],
    links: [
      ...branches,
      { from: " tree", to: inTree(entry), kind: "rank" },
      ...flow.links,
      { from: " flow", to: entry, kind: "rank" },
    ],
    moves,
  };
}
