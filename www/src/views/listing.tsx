// A stage as a list of lines under their blocks. While stepping, it shows the function part-way through the stage.

import type { Line, Stage } from "lowerdeck";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { merge, plain, replay, type Entry } from "../model/merge";
import { linesByBlock } from "../model/stages";
import { provenance, stage as current, stageBefore } from "../state/results";
import { useSearchable } from "../state/searching";
import { pointsAt, selected } from "../state/selection";
import { lineInFocus, step } from "../state/stepping";
import { chosen } from "../state/store";
import { LineView, Origin } from "../ui/line";
import { VirtualList } from "../ui/virtual-list";

interface Props {
  stage: Stage;
  isDiff?: boolean;
  isPinned?: boolean;
  banks?: Map<string, string>;
  /** What goes after a line's text. */
  columns?: (line: Line) => ComponentChildren;
  class?: string;
}

export function Listing({ stage, isDiff = false, isPinned, banks, columns, ...rest }: Props) {
  const previous = stageBefore(stage);
  const index = step.value && stage === current.value ? chosen.step.value : null;
  const entries = useMemo(() => {
    if (isDiff) return merge(previous, stage);
    return index === null ? plain(stage) : replay(previous, stage, index);
  }, [stage, isDiff, index]);
  const lines = useMemo(() => entries.map(({ line }) => line), [entries]);
  useSearchable(isPinned ? "pinned" : "view", lines);
  // In a diff, the selection may be a line that the stage removed.
  const own = index === null ? lines.find(({ id }) => selected.value.seeds.has(id)) : undefined;
  const focus = (own ?? lineInFocus(stage))?.id;
  const row = ({ line, block, change }: Entry, place: number) => (
    <>
      {block && block !== entries[place - 1]?.block && <BlockLabel stage={stage} name={block} />}
      <LineView line={line} stage={change === "removed" ? previous?.id : stage.id} change={change} banks={banks}>
        {columns?.(line)}
        <Origin line={line} />
      </LineView>
    </>
  );
  return (
    <VirtualList
      class={`listing ${rest.class ?? ""}`}
      items={entries}
      itemHeight={22}
      focus={entries.findIndex(({ line }) => line.id === focus)}
    >
      {row}
    </VirtualList>
  );
}

function BlockLabel({ stage, name }: { stage: Stage; name: string }) {
  const depth = stage.blocks.find((block) => block.name === name)?.loopDepth ?? 0;
  const origin = provenance.value.inputBlockOf(linesByBlock(stage).get(name) ?? []);
  return (
    <div class="block-label" {...pointsAt(() => ({ kind: "block", stage: stage.id, name }))}>
      <code>{name}:</code>
      {origin && origin !== name && <span class="tag aside">from %{origin}</span>}
      {depth > 0 && <span class="tag">{depth > 1 ? `in ${depth} loops` : "in a loop"}</span>}
    </div>
  );
}

export const Diff = ({ stage }: { stage: Stage }) => <Listing stage={stage} isDiff />;
