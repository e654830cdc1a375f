// Narrows a graph to the part around one node.

import { chosen, update } from "../state/store";
import { Check } from "../ui/controls";

/** Larger graphs open narrowed. */
const MAX_NODES = 300;
const REACH = 2;

export const isFocused = (nodeCount: number) => chosen.graphIsFocused.value ?? nodeCount > MAX_NODES;

/** The nodes within a few edges of `centre`, nearest first, and never too many to lay out. */
export function neighbourhood<Key>(centre: Key, edges: [Key, Key][]): Set<Key> {
  const near = new Set([centre]);
  for (let distance = 0; distance < REACH; distance++) {
    const touching = edges.filter((ends) => ends.some((end) => near.has(end)));
    for (const end of touching.flat()) if (near.size < MAX_NODES / 4) near.add(end);
  }
  return near;
}

export function FocusSwitch({ shown, total, noun }: { shown: number; total: number; noun: string }) {
  return (
    <Check isOn={isFocused(total)} onChange={(graphIsFocused) => update({ graphIsFocused })}>
      Only near the selection{shown < total && `: ${shown} of ${total} ${noun}`}
    </Check>
  );
}
