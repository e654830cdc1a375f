// Changes to the input and the options.

import type { Fix } from "lowerdeck";
import { moveAnchor, type Anchor, type MoveLine } from "../model/anchor";
import { recognise } from "../model/language";
import { isCompiling, isStale, provenance } from "./results";
import { stateOf, type Config, type Scene } from "./state";
import { chosen, state, update } from "./store";
import { offerBack, replaceWith, typeIn } from "./work";

export interface Edit {
  text: string;
  moveLine: MoveLine;
  /** Whether most of the old text went at once. */
  overwrites: boolean;
}

/** The selection and the pins follow their lines, and go with them. */
export function editSource({ text: source, moveLine, overwrites }: Edit): void {
  const isTraceCurrent = !isCompiling.value && !isStale.value;
  const move = (anchor: Anchor | null) => {
    if (!anchor || overwrites) return null;
    const isNamed = anchor.kind === "value" || anchor.kind === "block";
    const lines = isNamed && isTraceCurrent ? [...provenance.value.family(anchor).sourceLines] : [];
    const isGone = lines.length > 0 && lines.every((line) => moveLine(line) === undefined);
    return isGone ? null : moveAnchor(anchor, moveLine);
  };
  const { selection, pins } = state.value;
  const moved = { selection: move(selection), pins: pins.map(move) };
  // New anchors would have the old trace drawn again, just before the new one comes.
  const hasMoved = JSON.stringify(moved) !== JSON.stringify({ selection, pins });
  // Only a change in what the text looks like overrules a language that was chosen by hand.
  const language = recognise(source);
  const isOther = language && language !== chosen.config.value.language && language !== recognise(chosen.source.value);
  const config = isOther && { config: { ...chosen.config.value, language } };
  typeIn({ source, ...(hasMoved && moved), ...config }, overwrites);
}

export function showScene(scene: Scene): void {
  offerBack(replaceWith({ state: stateOf(scene) }));
}

export function showFunction(name: string): void {
  update({ function: name, selection: null, pins: [], step: null });
}

export function configure(change: Partial<Config>): void {
  update({ config: { ...chosen.config.value, ...change }, step: null });
}

export function withRule({ disabledRules }: Config, id: string, isOn: boolean): Partial<Config> {
  return { disabledRules: [...disabledRules.filter((other) => other !== id), ...(isOn ? [] : [id])] };
}

/** One of the two compilations: the main one, or the one that it is compared with. */
export type Side = "A" | "B";

export function applyFix({ kind, text }: Fix, side: Side): void {
  const compare = side === "B" ? chosen.compare.value : null;
  const config = compare?.config ?? chosen.config.value;
  const reconfigure = (change: Partial<Config>) =>
    compare ? update({ compare: { ...compare, config: { ...config, ...change } } }) : configure(change);
  const withLine = (source: string) => (kind === "include" ? `${text}\n${source}` : `${source.trimEnd()}\n\n${text}\n`);
  if (kind === "feature") reconfigure({ features: [config.features, text].filter(Boolean).join(",") });
  else if (kind === "target") reconfigure({ target: text });
  else if (compare?.source != null) typeIn({ compare: { ...compare, source: withLine(compare.source) } });
  else typeIn({ source: withLine(chosen.source.value) });
}
