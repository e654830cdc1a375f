// Which lines of two listings differ by more than the numbers that the compiler gave its values and blocks.

import { matchUp } from "./matching";

export type Notation = "dag" | "machine" | "other";

const NUMBERED = /(?<![\w.])(%(?:[-\w$]+\.)*|bb\.|\.LBB\d+_)\d+\b/g;
/** Elsewhere, `t0` may be a register's own name. */
const NUMBERED_IN_DAG = /(?<![\w.])(%(?:[-\w$]+\.)*|bb\.|t)\d+\b/g;

/** Machine IR keeps the input's names, which say no more about the code than numbers do. */
const NAMED = /(?<![\w.])(?:(%)(?:"[^"]*"|[-\w$.]+)|(bb\.)\d+\b)/g;

/** For each listing, the indices of the lines that the other lacks. */
export function differences(a: string[], b: string[], notation: Notation): [Set<number>, Set<number>] {
  const numbered = { dag: NUMBERED_IN_DAG, machine: NAMED, other: NUMBERED }[notation];
  const shapeOf = (text: string) => text.replace(numbered, notation === "machine" ? "$1$2" : "$1");
  const onlyInA = new Set(a.keys());
  const onlyInB = new Set(b.keys());
  // Numbers may differ only as a renaming does, so `sub %1, %2` is still not `sub %2, %1`.
  const inB = new Map<string, string>();
  const inA = new Map<string, string>();
  const isRenamed = (name: string, other: string) => {
    if (!inB.has(name) && !inA.has(other)) {
      inB.set(name, other);
      inA.set(other, name);
    }
    return inB.get(name) === other;
  };
  for (const [first, second] of matchUp(a.map(shapeOf), b.map(shapeOf))) {
    const others = b[second]?.match(numbered) ?? [];
    const agreements = (a[first]?.match(numbered) ?? []).map((name, index) => isRenamed(name, others[index] ?? ""));
    if (agreements.includes(false)) continue;
    onlyInA.delete(first);
    onlyInB.delete(second);
  }
  return [onlyInA, onlyInB];
}
