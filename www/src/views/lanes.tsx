// Arrows from the lanes of a shuffle's inputs to the lanes of its result.

import type { Shuffle } from "lowerdeck";
import { arrowhead, curve } from "../graph/layout";
import { upTo } from "../model/collections";
import { clip } from "../ui/canvas";

const CELL = 24;
const GAP = 16;
const TOP = 20;
const BOTTOM = 104;
const CELL_HEIGHT = 20;

export function Lanes({ shuffle: { inputs, lanes, picks }, result }: { shuffle: Shuffle; result: string }) {
  // All lanes of a zero vector are alike, so it is drawn as one.
  const counts = inputs.map((name, input) => {
    if (!picks.some((pick) => pick !== null && Math.floor(pick / lanes) === input)) return 0;
    return name === "zeroinitializer" ? 1 : lanes;
  }) as [number, number];
  const starts = [1, 1 + counts[0] * CELL + (counts[0] && GAP)] as const;
  const width = Math.max(starts[1] + Math.max(counts[1] * CELL, 110), picks.length * CELL + 2);
  const inputOf = (pick: number): 0 | 1 => (pick < lanes ? 0 : 1);
  const isZero = (input: 0 | 1) => inputs[input] === "zeroinitializer";
  const place = (pick: number) => (isZero(inputOf(pick)) ? 0 : pick % lanes);
  const cell = (x: number, y: number, text: string | number, hue?: number) => (
    <g class="cell" data-hue={hue}>
      <rect x={x} y={y} width={CELL - 2} height={CELL_HEIGHT} rx={3} />
      <text x={x + CELL / 2 - 1} y={y + CELL_HEIGHT / 2}>
        {text}
      </text>
    </g>
  );
  const description = picks.map((pick) => (pick === null ? "any" : `${inputs[inputOf(pick)]}[${pick % lanes}]`));
  return (
    <div class="figure lanes">
      <svg
        class="drawing"
        width={width}
        height={BOTTOM + 42}
        role="img"
        aria-label={`Lanes: ${description.join(", ")}`}
      >
        {([0, 1] as const).map((input) => (
          <>
            <text class="svg-note" x={starts[input]} y={9}>
              {counts[input] > 0 && (isZero(input) ? "zero" : clip(inputs[input], 3 * lanes))}
            </text>
            {upTo(counts[input]).map((lane) =>
              cell(starts[input] + lane * CELL, TOP, isZero(input) ? "∅" : lane, input + 1),
            )}
          </>
        ))}
        {picks.map((pick, lane) => {
          if (pick === null) return cell(1 + lane * CELL, BOTTOM, "?");
          const input = inputOf(pick);
          const tip = { x: (lane + 0.5) * CELL, y: BOTTOM };
          const start = { x: starts[input] + (place(pick) + 0.5) * CELL - 1, y: TOP + CELL_HEIGHT };
          return (
            <g class="edge lane" data-hue={input + 1}>
              <title>{`Lane ${lane} is ${description[lane]}`}</title>
              <path class="wire" d={curve([start, { ...tip, y: tip.y - 6 }])} />
              <path class="tip" d={arrowhead(tip, "down")} />
              {cell(1 + lane * CELL, BOTTOM, isZero(input) ? "∅" : pick % lanes, input + 1)}
            </g>
          );
        })}
        <text class="svg-note" x={1} y={BOTTOM + 32}>
          {result}, lane 0 first
        </text>
      </svg>
    </div>
  );
}
