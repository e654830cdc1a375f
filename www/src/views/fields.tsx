// One instruction's bits, split into labelled fields. Each field has the colour of the operand that it encodes.

import type { Field, Line } from "lowerdeck";
import { useState } from "preact/hooks";
import { digitsOf, huesOf, inReadingOrder, isWordwise } from "../model/encoding";
import { CHAR_WIDTH, Canvas, clip } from "../ui/canvas";
import { Prose } from "../ui/code";

const MARGIN = 16;
const BITS_TOP = 52;
const BITS_HEIGHT = 26;
const MAX_MEANING_CHARS = 14;

export function Fields({ line }: { line: Line }) {
  const [pointed, setPointed] = useState<Field | undefined>(undefined);
  const fields = inReadingOrder(line.fields ?? []);
  const hues = huesOf(fields);
  const isBinary = isWordwise(fields);
  const active = fields.find((field) => field === pointed);
  const text = line.text.replaceAll("\n", " ");

  let right = MARGIN;
  const boxes = fields.map((field, index) => {
    const digits = digitsOf(line.bytes ?? [], field, isBinary);
    const operand = field.span && hues[index] !== 0 ? clip(text.slice(...field.span), MAX_MEANING_CHARS) : "";
    // A field that is part of an operand may name that part itself.
    const part = field.meaning.split(", ").at(-1) ?? "";
    const caption = operand && part.length <= MAX_MEANING_CHARS ? part.replace(/\.$/, "") : "";
    const width = Math.max(digits.length * CHAR_WIDTH, field.name.length * 6.2, caption.length * 6.2) + 12;
    right += width + 2;
    return { field, digits, caption, width, x: right - width - 2, hue: hues[index] };
  });
  const parts = new Map(boxes.flatMap(({ field: { span }, hue }) => (span ? [[span[0], { span, hue }] as const] : [])));

  const draw = () => (
    <>
      {Array.from(parts.values(), ({ span: [start, end], hue }) => (
        <g class="cell operand" data-hue={hue} data-active={active?.span?.[0] === start ? "" : undefined}>
          <title>{text.slice(start, end)}</title>
          <rect x={MARGIN + start * CHAR_WIDTH} y={8} width={(end - start) * CHAR_WIDTH + 4} height={20} rx={3} />
        </g>
      ))}
      <text class="svg-code" x={MARGIN + 2} y={18} textLength={text.length * CHAR_WIDTH}>
        {text}
      </text>
      {boxes.map(({ field, digits, caption, width, x, hue }) => (
        <g
          class="cell bit-field"
          data-hue={hue}
          data-active={field === active ? "" : undefined}
          tabIndex={0}
          role="img"
          aria-label={`${field.name}: ${field.meaning}`}
          onPointerEnter={() => setPointed(field)}
          onFocus={() => setPointed(field)}
        >
          <text class="svg-note is-middle" x={x + width / 2} y={BITS_TOP - 9}>
            {field.name}
          </text>
          <rect x={x} y={BITS_TOP} width={width} height={BITS_HEIGHT} rx={3} />
          <text class="digits" x={x + width / 2} y={BITS_TOP + BITS_HEIGHT / 2}>
            {digits}
          </text>
          <text class="svg-note is-middle" x={x + width / 2} y={BITS_TOP + BITS_HEIGHT + 10}>
            {caption}
          </text>
        </g>
      ))}
    </>
  );
  const relocations = line.relocations?.map(({ kind, target }) => ` The linker applies \`${kind}\` for \`${target}\`.`);
  const effect = line.effect ? ` Here: \`${line.effect}\`.` : "";
  const note = active ? `\`${active.name}\` ${active.meaning}` : [line.help, effect, ...(relocations ?? [])].join("");
  const tools = (
    <p class="field-note" aria-live="polite">
      <Prose text={note} />
    </p>
  );
  const width = Math.max(right, MARGIN + text.length * CHAR_WIDTH) + MARGIN;
  return (
    <div class="fields" onPointerLeave={() => setPointed(undefined)}>
      <Canvas title="Instruction fields" width={width} height={BITS_TOP + BITS_HEIGHT + 20} tools={tools}>
        {draw}
      </Canvas>
    </div>
  );
}
