import type { Line } from "lowerdeck";
import { Fragment } from "preact";
import { Code } from "../code";

/** The source lines that the user is following. */
export interface Selection {
  selected: number[];
  onSelect: (sourceLines: number[]) => void;
}

export const isLit = (line: Line, selected: number[]) => line.sourceLines.some((number) => selected.includes(number));

export const hex = (bytes: number[]) => bytes.map((byte) => byte.toString(16).padStart(2, "0")).join(" ");

/** A stage's instructions, under the names of their blocks. */
export function Listing({ lines, selected, onSelect }: Selection & { lines: Line[] }) {
  return (
    <div class="listing" role="group" aria-label="Instructions" tabIndex={0}>
      {lines.map((line, index) => (
        <Fragment key={line.id}>
          {line.block && line.block !== lines[index - 1]?.block && <div class="block">{line.block}:</div>}
          <div class={isLit(line, selected) ? "line lit" : "line"} onClick={() => onSelect(line.sourceLines)}>
            <Code text={line.text} />
            <span class="bytes">{line.bytes && hex(line.bytes)}</span>
            <span class="origin">
              {line.cause ?? (line.sourceLines.length > 0 && `line ${line.sourceLines.join(", ")}`)}
            </span>
          </div>
        </Fragment>
      ))}
    </div>
  );
}
