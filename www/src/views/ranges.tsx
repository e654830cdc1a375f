// The live-range chart: a row for each instruction, and a column for each register or value.

import type { Allocation, Line, Stage } from "lowerdeck";
import { useMemo } from "preact/hooks";
import { largest } from "../model/collections";
import { byRegister, byValue, demandedOf, pressuresOf, type Pressure } from "../model/ranges";
import { stageBefore } from "../state/results";
import { linkedTo } from "../state/selection";
import { lineInFocus, stepLines } from "../state/stepping";
import { chosen, update } from "../state/store";
import { CHAR_WIDTH, Canvas, clip, type Box } from "../ui/canvas";
import { SvgCode } from "../ui/code";
import { Segments } from "../ui/controls";
import { COLUMN, HEAD, ROW, RangeBar, labelOf, rowTop } from "./range-bar";

const MAX_CHARS = 36;
const GUTTER = 56;
const GAUGE = 76;

interface Props {
  stage: Stage;
  allocation: Allocation;
  /** Locals never run out, and each access to one is an instruction of its own. */
  isForLocals: boolean;
}

export function Ranges({ stage, allocation, isForLocals }: Props) {
  const { lines } = stage;
  const grouping = chosen.rangesBy.value;
  const columns = useMemo(() => (grouping === "value" ? byValue : byRegister)(allocation), [allocation, grouping]);
  const pressures = useMemo(() => (isForLocals ? [] : pressuresOf(allocation, lines.length)), [allocation]);
  const chars = Math.min(MAX_CHARS, largest(lines.map(({ text, depth = 0 }) => text.length + 2 * depth)));
  const gauges = GUTTER + chars * CHAR_WIDTH + 60;
  const left = gauges + pressures.length * GAUGE + 8;
  const width = left + columns.length * COLUMN + 12;
  const demanded = useMemo(() => demandedOf(allocation), [allocation]);
  const focus = lineInFocus(stage);
  const row = lines.findIndex(({ id }) => id === focus?.id);

  const draw = ({ y, height, ...visible }: Box) => {
    const first = Math.max(0, Math.floor(y / ROW) - 8);
    const end = Math.ceil((y + height) / ROW) + 8;
    const shown = columns
      .map((column, index) => ({ ...column, x: left + index * COLUMN }))
      .filter(({ x }) => x + COLUMN > visible.x && x < visible.x + visible.width);
    return (
      <>
        {lines.slice(first, end).map((line, index) => (
          <g transform={`translate(0 ${rowTop(first + index)})`}>
            <Row
              line={line}
              isFirst={line.block !== lines[first + index - 1]?.block}
              width={width}
              tagAt={gauges - 8}
            />
            {pressures.map((pressure, place) => (
              <Gauge pressure={pressure} count={pressure.counts[first + index] ?? 0} x={gauges + place * GAUGE} />
            ))}
          </g>
        ))}
        {shown.flatMap(({ ranges, x }) =>
          ranges
            .filter(({ from, to }) => to >= 2 * first && from <= 2 * end)
            .map((range) => (
              <RangeBar
                {...{ range, x, lines, first, end, grouping }}
                hasMarks={!isForLocals}
                before={stageBefore(stage)}
                top={y}
              />
            )),
        )}
        <g class="chart-head" transform={`translate(0 ${y})`}>
          <rect width={width} height={HEAD - 4} />
          {pressures.map((pressure, place) => (
            <text class="svg-note" x={gauges + place * GAUGE} y={13}>
              {pressure.class} ≤ {pressure.limit}
            </text>
          ))}
          {shown.map(({ title, x }) => (
            <text class="svg-note is-middle is-strong" x={x + COLUMN / 2} y={13}>
              {labelOf(title)}
              {demanded.includes(title) && "*"}
            </text>
          ))}
        </g>
      </>
    );
  };
  const groupings = [
    ["register", isForLocals ? "By local" : "By register"],
    ["value", "By value"],
  ] as const;
  const tools = (
    <>
      <Segments label="Columns" value={grouping} choices={groupings} onChange={(rangesBy) => update({ rangesBy })} />
      {!isForLocals && ["written", "read", "spilled"].map((mark) => <span class={`key is-${mark}`}>{mark}</span>)}
      {demanded.length > 0 && grouping === "register" && (
        <span class="aside">* not usable, but the ABI or an instruction puts a value there</span>
      )}
    </>
  );
  const box = row < 0 ? undefined : { x: 0, y: rowTop(row) - HEAD, width: 1, height: HEAD + 2 * ROW };
  return (
    <Canvas title="Live ranges" width={width} height={rowTop(lines.length) + 8} focus={box} tools={tools}>
      {draw}
    </Canvas>
  );
}

function Row({ line, isFirst, width, tagAt }: { line: Line; isFirst: boolean; width: number; tagAt: number }) {
  const depth = Math.min(2 * (line.depth ?? 0), MAX_CHARS / 2);
  return (
    <g class="row" data-current={stepLines.value.has(line.id) ? "" : undefined} {...linkedTo(line)}>
      <title>{line.text}</title>
      {line.isCall && <rect class="call" width={width} height={ROW} />}
      <rect class="backing" width={width} height={ROW} />
      {isFirst && <path class="rule" d={`M0 0H${width}`} />}
      <text class="svg-note" x={12} y={ROW / 2}>
        {isFirst && line.block}
      </text>
      <SvgCode text={clip(line.text, MAX_CHARS - depth)} x={GUTTER + depth * CHAR_WIDTH} y={ROW / 2} />
      <text class="svg-note is-end is-cause" x={tagAt} y={ROW / 2}>
        {line.isCall ? "call" : line.cause !== "structure" && line.cause}
      </text>
    </g>
  );
}

/** How many values are alive, against how many registers there are. */
function Gauge({ pressure: { limit }, count, x }: { pressure: Pressure; count: number; x: number }) {
  const full = GAUGE - 36;
  return (
    <g class="gauge" data-over={count > limit ? "" : undefined} transform={`translate(${x} ${ROW / 2})`}>
      <rect class="gauge-limit" y={-3} width={full} height={6} rx={2} />
      <rect class="gauge-level" y={-3} width={full * Math.min(1, count / limit)} height={6} rx={2} />
      <text class="svg-note" x={full + 5}>
        {count}
        {count > limit && "!"}
      </text>
    </g>
  );
}
