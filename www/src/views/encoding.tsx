// Assembly beside its bytes, above the fields of one instruction.

import type { Line, Stage } from "lowerdeck";
import { useMemo } from "preact/hooks";
import { hex, huesOf, isWordwise } from "../model/encoding";
import { lineInFocus, step } from "../state/stepping";
import { chosen } from "../state/store";
import { Fields } from "./fields";
import { Listing } from "./listing";

export function Encoding({ stage }: { stage: Stage }) {
  const offsets = useMemo(() => {
    let end = 0;
    return new Map(stage.lines.map(({ id, bytes = [] }) => [id, (end += bytes.length) - bytes.length]));
  }, [stage]);
  const focus = lineInFocus(stage);
  const hasFocus = step.value !== undefined || chosen.selection.value !== null;
  const line = hasFocus ? focus : stage.lines.find(({ fields }) => fields?.length);
  const columns = (line: Line) => (
    <>
      <code class="offset">{line.bytes && hex(offsets.get(line.id) ?? 0, 4)}</code>
      <Bytes line={line} />
    </>
  );
  return (
    <div class="stack encoding">
      <Listing stage={stage} columns={columns} />
      {line?.fields?.length ? (
        <Fields line={line} />
      ) : (
        hasFocus && <p class="legend">What is selected has no machine code of its own.</p>
      )}
    </div>
  );
}

/** Each byte in the colour of its field, if it has only one. */
function Bytes({ line: { bytes = [], fields = [] } }: { line: Line }) {
  const hues = isWordwise(fields) ? [] : huesOf(fields);
  const holder = (byte: number) =>
    fields.findIndex(({ offset, bits }) => offset <= 8 * byte && 8 * byte + 8 <= offset + bits);
  return (
    <code class="bytes">
      {bytes.map((byte, index) => (
        <>
          <span data-hue={hues[holder(index)]}>{hex(byte)}</span>{" "}
        </>
      ))}
    </code>
  );
}
