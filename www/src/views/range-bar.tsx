// One live range in the chart, with a mark where it is written and read.

import type { Line, LiveRange, Stage } from "lowerdeck";
import { definitionsOf } from "../model/stages";
import { provenance } from "../state/results";
import { lightOf, pointsAt } from "../state/selection";

export const HEAD = 30;
export const ROW = 22;
export const COLUMN = 56;
const INSET = 3;

const MAX_LABEL_CHARS = 7;

/** A name as it fits a column. Values that are made from one differ at their ends, so the middle goes. */
export function labelOf(name: string): string {
  const label = name.replace("local ", "L");
  return label.length > MAX_LABEL_CHARS ? `${label.slice(0, MAX_LABEL_CHARS - 3)}…${label.slice(-2)}` : label;
}

export const rowTop = (row: number) => HEAD + row * ROW;
/** A line reads in its upper half, and writes in its lower. */
const heightOf = (position: number) => rowTop(position / 2);

interface Props {
  range: LiveRange;
  x: number;
  lines: Line[];
  /** The rows that are drawn, and the first height that is in sight. */
  first: number;
  end: number;
  top: number;
  /** The stage in which values still have their names. */
  before: Stage | undefined;
  grouping: "register" | "value";
  hasMarks: boolean;
}

export function RangeBar({
  range: { value, register, from, to },
  x,
  lines,
  first,
  end,
  top,
  before,
  grouping,
  hasMarks,
}: Props) {
  if (!before) return null;
  const start = heightOf(from);
  const stop = heightOf(to);
  const mentions = (line: Line | undefined, test: (line: Line) => boolean | undefined) =>
    hasMarks && line !== undefined && [line, ...provenance.value.parentsOf(line)].some(test);
  const isWritten =
    from % 2 === 1 && mentions(lines[from >> 1], ({ defs }) => defs?.some(({ name }) => name === value));
  const reads: number[] = [];
  for (let row = Math.max(first, Math.ceil(from / 2)); register && row < end && 2 * row < to; row++) {
    if (!lines[row]?.cause && mentions(lines[row], ({ uses }) => uses?.includes(value))) reads.push(row);
  }
  const definition = definitionsOf(before).get(value);
  const label = grouping === "register" ? value : (register ?? "stack");
  return (
    <g
      class="range"
      data-spilled={register === null ? "" : undefined}
      transform={`translate(${x} 0)`}
      {...pointsAt(() => ({ kind: "value", stage: before.id, name: value }))}
      {...lightOf(
        (family) => definition !== undefined && family.lines.has(definition) && (family.value?.name ?? value) === value,
      )}
    >
      <title>{`${value} is ${register ? `in ${register}` : "on the stack"}`}</title>
      <rect x={INSET} y={start + 0.5} width={COLUMN - 2 * INSET} height={stop - start - 1} rx={4} />
      {isWritten && <circle class="write" cx={INSET} cy={start + ROW / 4} r={3} />}
      {reads.map((row) => (
        <circle class="read" cx={INSET} cy={rowTop(row) + ROW / 4} r={2.75} />
      ))}
      <text x={COLUMN / 2 + 1} y={Math.min(Math.max(start, top + HEAD) + 9, Math.max(stop - 9, (start + stop) / 2))}>
        {labelOf(label)}
      </text>
    </g>
  );
}
