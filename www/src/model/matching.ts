// Pairs up the equal items of two lists, keeping the order of both.

import { diffArrays } from "diff";

/** Finding the best pairing takes time in the square of the differences, so past this many the lists are halved. */
const MAX_DIFFERENCES = 400;

export type Pair = [inFirst: number, inSecond: number];

interface Item {
  key: string;
  place: number;
}

function sharedItems(keys: string[], others: string[]): Item[] {
  const known = new Set(others);
  return keys.flatMap((key, place) => (known.has(key) ? [{ key, place }] : []));
}

function pairsOf(a: Item[], b: Item[]): Pair[] {
  const changes = diffArrays(a, b, { comparator: (x, y) => x.key === y.key, maxEditLength: MAX_DIFFERENCES });
  if (!changes) {
    const [cutA, cutB] = [a.length >> 1, b.length >> 1];
    return [...pairsOf(a.slice(0, cutA), b.slice(0, cutB)), ...pairsOf(a.slice(cutA), b.slice(cutB))];
  }
  const pairs: Pair[] = [];
  let nextA = 0;
  let nextB = 0;
  for (const { added, removed, count } of changes) {
    for (let step = 0; step < count && !added && !removed; step++) {
      pairs.push([a[nextA + step]?.place ?? 0, b[nextB + step]?.place ?? 0]);
    }
    if (!added) nextA += count;
    if (!removed) nextB += count;
  }
  return pairs;
}

export const matchUp = (a: string[], b: string[]): Pair[] => pairsOf(sharedItems(a, b), sharedItems(b, a));
