// Two compilations side by side, with a row for each input line.

import type { Line, Stage } from "lowerdeck";
import { useMemo } from "preact/hooks";
import { align } from "../model/align";
import { counted } from "../model/collections";
import type { Family } from "../model/provenance";
import { countsOf, nearestStage } from "../model/stages";
import { ConfigControls, titleOf } from "../panels/config-controls";
import { MessageView } from "../panels/messages";
import { otherTrace, stages, trace } from "../state/results";
import { lightOf, selected } from "../state/selection";
import type { State } from "../state/state";
import { chosen, update } from "../state/store";
import { Code } from "../ui/code";
import { Check } from "../ui/controls";
import { LineView } from "../ui/line";
import { VirtualList } from "../ui/virtual-list";

export function Comparison({ stage, compare }: { stage: Stage; compare: NonNullable<State["compare"]> }) {
  const other = otherTrace.value;
  const rows = useMemo(() => {
    const input = stages.value[0];
    const otherInput = other?.stages[0];
    const otherStage = nearestStage(other?.stages ?? [], stage.id);
    return input && otherInput && otherStage ? align({ input, stage }, { input: otherInput, stage: otherStage }) : [];
  }, [stage, other]);
  const header = (
    <div class="column-heads compare-row">
      <span>Input</span>
      <Totals title={`A: ${titleOf(chosen.config.value, trace.value)}`} stages={stages.value} />
      <Totals title={`B: ${titleOf(compare.config, other)}`} stages={other?.stages ?? []} />
    </div>
  );
  const focus = rows.findIndex(({ sides }) => sides[0].some(({ id }) => selected.value.lines.has(id)));
  return (
    <div class="stack">
      <div class="compare-bar" role="group" aria-label="Configuration B">
        <strong>B</strong>
        <ConfigControls
          config={compare.config}
          trace={other}
          onChange={(change) => update({ compare: { ...compare, config: { ...compare.config, ...change } } })}
        />
        <Check
          isOn={compare.source !== null}
          onChange={(isOn) => update({ compare: { ...compare, source: isOn ? chosen.source.value : null } })}
        >
          Own input
        </Check>
      </div>
      {other?.errors.map((message) => (
        <MessageView message={message} />
      ))}
      <VirtualList class="comparison" items={rows} itemHeight={44} focus={focus} header={header}>
        {({ title, sides: [a, b] }) => (
          <div class="compare-row" data-differs={textOf(a) === textOf(b) ? undefined : ""}>
            <code class="compare-title">{title}</code>
            <div>
              {a.map((line) => (
                <LineView line={line} />
              ))}
            </div>
            <div>
              {b.map((line) => (
                <div class="line" {...lightOf((family) => isLit(family, line, a, compare.source === null))}>
                  <Code line={line} />
                </div>
              ))}
            </div>
          </div>
        )}
      </VirtualList>
    </div>
  );
}

const textOf = (lines: Line[]) => lines.map(({ text }) => text).join("\n");

/** B's ids mean nothing in A's trace, so its lines are lit through the input, or with their row. */
function isLit(family: Family, line: Line, neighbours: Line[], sharesInput: boolean): boolean {
  if (sharesInput && !line.cause) return line.sourceLines.some((number) => family.sourceLines.has(number));
  return neighbours.some(({ id }) => family.lines.has(id));
}

function Totals({ title, stages }: { title: string; stages: Stage[] }) {
  const counts = Object.entries(countsOf(stages)).map(([noun, count]) => counted(count, noun));
  return (
    <span class="totals">
      <strong>{title}</strong> {stages.at(-1)?.id === "emit" && counts.join(" · ")}
    </span>
  );
}
