// A block of the control-flow graph, with its instructions in it.

import type { Block, Line } from "lowerdeck";
import { largest } from "../model/collections";
import { provenance } from "../state/results";
import { lightOf, linkedTo, pointsAt } from "../state/selection";
import { stepLines } from "../state/stepping";
import { CHAR_WIDTH, clip, type Box } from "../ui/canvas";
import { SvgCode } from "../ui/code";
import { SelfLoop, loopWidth } from "./cfg-edge";

const TITLE_HEIGHT = 24;
const ROW_HEIGHT = 18;
const PADDING = 10;
const MAX_ROWS = 14;
const MIN_CHARS = 22;
const MAX_CHARS = 48;

const ownEdge = ({ name, edges }: Block) => edges.find(({ to }) => to === name);

export function sizeOf({ block, lines }: { block: Block; lines: Line[] }) {
  const lengths = lines.map(({ text }) => Math.min(text.length, MAX_CHARS));
  const own = ownEdge(block);
  return {
    width: largest(lengths, MIN_CHARS) * CHAR_WIDTH + 2 * PADDING,
    height: TITLE_HEIGHT + Math.min(lines.length, MAX_ROWS + 1) * ROW_HEIGHT + 8,
    margin: own ? loopWidth(own) : 0,
  };
}

export function BlockView({ stage, block, lines, box }: { stage: string; block: Block; lines: Line[]; box: Box }) {
  const { name, loopDepth } = block;
  const origin = provenance.value.inputBlockOf(lines);
  const notes = [
    origin && origin !== name && `from %${clip(origin, 12)}`,
    loopDepth > 1 ? `in ${loopDepth} loops` : loopDepth > 0 && "in a loop",
  ];
  const shown = lines.length > MAX_ROWS + 1 ? lines.slice(0, MAX_ROWS) : lines;
  const own = ownEdge(block);
  const top = (row: number) => TITLE_HEIGHT + 4 + row * ROW_HEIGHT;
  return (
    <g class="node" data-loop={loopDepth || undefined} transform={`translate(${box.x} ${box.y})`}>
      <rect class="node-box" width={box.width} height={box.height} rx={6} />
      <g {...pointsAt(() => ({ kind: "block", stage, name }))}>
        <rect class="node-title" x={1} y={1} width={box.width - 2} height={TITLE_HEIGHT - 1} rx={5} />
        <text class="svg-code is-strong" x={PADDING} y={13}>
          {clip(name, Math.floor(box.width / CHAR_WIDTH / 2))}
        </text>
        <text class="svg-note is-end" x={box.width - PADDING} y={13}>
          {notes.filter(Boolean).join(", ")}
        </text>
      </g>
      {shown.map((line, row) => (
        <g class="row" data-current={stepLines.value.has(line.id) ? "" : undefined} {...linkedTo(line)}>
          <title>{line.text}</title>
          <rect class="backing" x={1} y={top(row)} width={box.width - 2} height={ROW_HEIGHT} />
          <SvgCode text={clip(line.text, MAX_CHARS)} x={PADDING} y={top(row + 0.5)} />
        </g>
      ))}
      {shown !== lines && (
        <g {...lightOf((family) => lines.slice(MAX_ROWS).some(({ id }) => family.lines.has(id)))}>
          <rect class="backing" x={1} y={top(MAX_ROWS)} width={box.width - 2} height={ROW_HEIGHT} />
          <text class="svg-note" x={PADDING} y={top(MAX_ROWS + 0.5)}>
            and {lines.length - MAX_ROWS} more, in Text
          </text>
        </g>
      )}
      {own && <SelfLoop edge={own} box={box} />}
    </g>
  );
}
