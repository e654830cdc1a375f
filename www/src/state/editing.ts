// Changes to the input and the options.

import type { Fix } from "lowerdeck";
import { moveAnchor, type Anchor } from "../model/anchor";
import { stateOf, type Config, type Scene } from "./state";
import { chosen, state, update } from "./store";

/** `moveLine` says where each line of the old text went, so that the selection and the pins can follow. */
export function editSource(source: string, moveLine: (line: number) => number): void {
  const move = (anchor: Anchor | null) => anchor && moveAnchor(anchor, moveLine);
  const { selection, pins } = state.value;
  const moved = { selection: move(selection), pins: pins.map(move) };
  // New anchors would have the old trace drawn again, just before the new one comes.
  const hasMoved = JSON.stringify(moved) !== JSON.stringify({ selection, pins });
  update({ source, ...(hasMoved && moved) });
}

export function showScene(scene: Scene): void {
  state.value = stateOf(scene);
}

export function configure(change: Partial<Config>): void {
  update({ config: { ...chosen.config.value, ...change }, step: null });
}

export function withRule({ disabledRules }: Config, id: string, isOn: boolean): Partial<Config> {
  return { disabledRules: [...disabledRules.filter((other) => other !== id), ...(isOn ? [] : [id])] };
}

export function applyFix({ kind, text }: Fix): void {
  if (kind === "feature") configure({ features: [chosen.config.value.features, text].filter(Boolean).join(",") });
  else update({ source: `${chosen.source.value.trimEnd()}\n\n${text}\n` });
}

export function toggleCompare(): void {
  const config = chosen.config.value;
  const target = config.target === "aarch64" ? "x86_64" : "aarch64";
  update({ compare: chosen.compare.value ? null : { config: { ...config, target }, source: null } });
}
