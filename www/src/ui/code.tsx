// Code and sentences as text: nothing here ever becomes markup.

import type { Line } from "lowerdeck";
import type { ComponentChild } from "preact";
import { tokensOfC } from "../c-syntax";
import { isStageOfC } from "../model/language";
import { provenance } from "../state/results";
import { chosen } from "../state/store";
import { hovered, pointsAt, selected } from "../state/selection";
import { foldAttributes, tokensOf } from "../syntax";

interface Props {
  line: Line;
  /** The stage that the line is shown for. With it, values can be pointed at. */
  stage?: string;
  /** The bank of each value, to colour it by. */
  banks?: Map<string, string>;
}

/** One line of code, coloured. */
export function Code({ line, stage, banks }: Props) {
  const names = new Set([...(line.defs ?? []).map(({ name }) => name), ...(line.uses ?? [])]);
  const token = ({ kind, text }: ReturnType<typeof tokensOf>[number]): ComponentChild => {
    if (stage && names.has(text)) return <Value stage={stage} name={text} bank={banks?.get(text)} />;
    return kind ? <span class={`token-${kind}`}>{text}</span> : text;
  };
  if (isStageOfC(provenance.value.birthOf(line))) return <code>{tokensOfC(line.text).map(token)}</code>;
  const parts = chosen.showsAttributes.value ? [line.text] : foldAttributes(line.text);
  // A folded part is still in the text, so that copying keeps it.
  const fold = (text: string) => (
    <span class="fold" title={text}>
      <span>{text}</span>
    </span>
  );
  return <code>{parts.map((part, index) => (index % 2 ? fold(part) : tokensOf(part).map(token)))}</code>;
}

function Value({ stage, name, bank }: { stage: string; name: string; bank?: string }) {
  const isMarked = [hovered, selected].some(({ value: { value } }) => value?.stage === stage && value.name === name);
  return (
    <span
      class="token-value is-value"
      data-bank={bank}
      data-marked={isMarked ? "" : undefined}
      {...pointsAt(() => ({ kind: "value", stage, name }))}
    >
      {name}
    </span>
  );
}

/** The same colours in a drawing. */
export function SvgCode({ text, x, y }: { text: string; x: number; y: number }) {
  return (
    <text class="svg-code" x={x} y={y}>
      {tokensOf(text).map(({ kind, text }) => (kind ? <tspan class={`token-${kind}`}>{text}</tspan> : text))}
    </text>
  );
}

/** A sentence from the compiler, which quotes code in backticks. */
export function Prose({ text }: { text: string }) {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}
