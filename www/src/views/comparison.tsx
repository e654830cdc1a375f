// Two compilations side by side, each in its own order, with what only one of them has marked.

import type { Line, Stage } from "lowerdeck";
import { useEffect, useMemo, useState } from "preact/hooks";
import { align, isSameLanguage, type Cell, type Row } from "../model/align";
import { counted } from "../model/collections";
import type { Family } from "../model/provenance";
import { countsOf, nearestStage } from "../model/stages";
import { CompareBar } from "../panels/compare-bar";
import { titleOf } from "../panels/config-controls";
import { MessageView } from "../panels/messages";
import { otherFunction, otherTrace, stages, trace } from "../state/results";
import { matchesSearch, useSearchable } from "../state/searching";
import { lightOf, selectLine, selected } from "../state/selection";
import type { Compare } from "../state/state";
import { chosen } from "../state/store";
import { Code, Prose } from "../ui/code";
import { Empty } from "../ui/controls";
import { LineView } from "../ui/line";
import { VirtualList } from "../ui/virtual-list";

export function Comparison({ stage, compare }: { stage: Stage; compare: Compare }) {
  const other = otherTrace.value;
  const name = otherFunction.value;
  const otherStage = other?.function === name ? nearestStage(other.stages, stage.id) : undefined;
  const isMissing = other?.errors.length === 0 && !other.functions.includes(name);
  return (
    <div class="stack">
      <CompareBar compare={compare} />
      <div class="messages">
        {other?.errors.map((message) => (
          <MessageView message={message} side="B" />
        ))}
      </div>
      {isMissing && (
        <Empty>
          <Prose text={`Input B does not define \`@${name}\`. Choose which of its functions to compare.`} />
        </Empty>
      )}
      {otherStage && <Columns stage={stage} otherStage={otherStage} compare={compare} />}
    </div>
  );
}

const linesOf = (cells: Cell[]) => cells.flatMap(({ line }) => line ?? []);
const hasDifference = ({ sides }: Row) => sides.some((cells) => cells.some(({ differs }) => differs));

function Columns({ stage, otherStage, compare }: { stage: Stage; otherStage: Stage; compare: Compare }) {
  const other = otherTrace.value;
  const sharesInput = compare.source === null;
  const first = { target: trace.value?.target ?? "", input: stages.value[0] ?? stage, stage };
  const second = { target: other?.target ?? "", input: other?.stages[0] ?? otherStage, stage: otherStage };
  const rows = useMemo(() => align(first, second, sharesInput), [stage, otherStage, sharesInput]);

  // A row that only B has cannot be the selection.
  const [visited, setVisited] = useState<number | undefined>(undefined);
  useEffect(() => setVisited(undefined), [selected.value]);
  const searched = useMemo(() => rows.flatMap(({ sides }) => linesOf(sides.flat())), [rows]);
  useSearchable("view", searched, (line) => {
    if (stage.lines.includes(line)) selectLine(line);
    setVisited(rows.findIndex(({ sides }) => linesOf(sides.flat()).includes(line)));
  });
  const isSelected = ({ sides }: Row) => linesOf(sides[0]).some(({ id }) => selected.value.lines.has(id));
  const showNext = () => {
    const starts = rows.flatMap((row, index) => {
      const previous = rows[index - 1];
      return hasDifference(row) && !(previous && hasDifference(previous)) ? [index] : [];
    });
    setVisited(starts.find((index) => index > (visited ?? -1)) ?? starts[0]);
  };

  const stageNote = otherStage.id === stage.id ? "" : `, at ${otherStage.title}`;
  const header = (
    <div class="column-heads compare-row">
      {isSameLanguage(first, second) ? (
        <Summary rows={rows} onNext={showNext} />
      ) : (
        <span class="verdict">
          <strong>Two instruction sets</strong> side by side, by origin
        </span>
      )}
      <Totals title={`A: ${titleOf(chosen.config.value, trace.value)}`} stages={stages.value} />
      <Totals title={`B: ${titleOf(compare.config, other)}${stageNote}`} stages={other?.stages ?? []} />
    </div>
  );
  const focus = visited ?? rows.findIndex(isSelected);
  return (
    <VirtualList class="comparison" items={rows} itemHeight={36} focus={focus} visit={visited} header={header}>
      {(row, index) => <RowView row={row} sharesInput={sharesInput} isVisited={index === visited} />}
    </VirtualList>
  );
}

function RowView({ row, sharesInput, isVisited }: { row: Row; sharesInput: boolean; isVisited: boolean }) {
  const [a, b] = row.sides;
  return (
    <div
      class="compare-row"
      data-differs={hasDifference(row) ? "" : undefined}
      data-current={isVisited ? "" : undefined}
    >
      <div class="compare-title">
        {row.titles.map((title, side) => (
          <code title={title}>
            {row.titles.length > 1 && `${"AB"[side]}: `}
            {title}
          </code>
        ))}
      </div>
      <div data-side="A">
        {a.map(({ text, line, differs }) => {
          const change = differs ? "removed" : undefined;
          return line ? <LineView line={line} change={change} /> : <Label text={text} change={change} />;
        })}
      </div>
      <div data-side="B">
        {b.map(({ text, line, differs }) => {
          const change = differs ? "added" : undefined;
          if (!line) return <Label text={text} change={change} />;
          const light = lightOf((family) => isLit(family, line, linesOf(a), sharesInput));
          return (
            <div class="line" data-change={change} data-match={matchesSearch(line) ? "" : undefined} {...light}>
              <Code line={line} />
            </div>
          );
        })}
      </div>
    </div>
  );
}

function Label({ text, change }: { text: string; change: string | undefined }) {
  return (
    <div class="line is-label" data-change={change}>
      <code>{text}</code>
    </div>
  );
}

/** B's ids mean nothing in A's trace, so its lines are lit through the input, or with their row. */
function isLit(family: Family, line: Line, neighbours: Line[], sharesInput: boolean): boolean {
  if (sharesInput && !line.cause) return line.sourceLines.some((number) => family.sourceLines.has(number));
  return neighbours.some(({ id }) => family.lines.has(id));
}

function Summary({ rows, onNext }: { rows: Row[]; onNext: () => void }) {
  const onlyIn = (side: 0 | 1) => rows.flatMap(({ sides }) => sides[side]).filter(({ differs }) => differs).length;
  if (!rows.some(hasDifference)) {
    return (
      <span class="verdict">
        <strong>No difference</strong> at this stage
      </span>
    );
  }
  return (
    <span class="verdict">
      <strong>
        {counted(onlyIn(0), "line")} only in A, {onlyIn(1)} only in B
      </strong>
      <button type="button" class="link" onClick={onNext}>
        Next difference
      </button>
    </span>
  );
}

function Totals({ title, stages }: { title: string; stages: Stage[] }) {
  const counts = Object.entries(countsOf(stages)).map(([noun, count]) => counted(count, noun));
  return (
    <span class="totals">
      <strong>{title}</strong> {stages.at(-1)?.id === "emit" && counts.join(" · ")}
    </span>
  );
}
