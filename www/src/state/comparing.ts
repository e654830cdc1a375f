// Opening, closing and changing a comparison. What is closed is put aside, never dropped.

import { systemOf, targetFor } from "../model/targets";
import type { Edit } from "./editing";
import { trace } from "./results";
import type { Compare } from "./state";
import { chosen, state, update } from "./store";
import { typeIn } from "./work";

/** The same options for another processor than the one that is shown. */
function firstCompare(): Compare {
  const processor = trace.value?.target === "aarch64" ? "x86_64" : "aarch64";
  // A module that had to be moved to another system for A has to be for B too.
  const target = targetFor(processor, systemOf(chosen.config.value.target));
  return { config: { ...chosen.config.value, target, features: "" }, source: null };
}

export function closeCompare(): void {
  if (chosen.compare.value) update({ compare: null, closedCompare: chosen.compare.value });
}

export function toggleCompare(): void {
  const { compare, closedCompare, config } = state.value;
  if (compare) return closeCompare();
  const resolved = { ...config, target: config.target || trace.value?.target };
  const isWorthReopening =
    closedCompare !== null &&
    (closedCompare.source !== null || JSON.stringify(closedCompare.config) !== JSON.stringify(resolved));
  update({ compare: isWorthReopening ? closedCompare : firstCompare(), closedCompare: null });
}

export function changeCompare(change: Partial<Compare>): void {
  const compare = chosen.compare.value;
  if (compare) update({ compare: { ...compare, ...change } });
}

export function setOwnInput(isOn: boolean): void {
  const { compare, unusedInput, source } = state.value;
  if (!compare) return;
  if (isOn) update({ compare: { ...compare, source: unusedInput ?? source }, unusedInput: null });
  else update({ compare: { config: compare.config, source: null }, unusedInput: compare.source });
}

export function editOtherSource({ text, overwrites }: Edit): void {
  const compare = chosen.compare.value;
  // B starts as a copy of A, which is no loss.
  if (compare) typeIn({ compare: { ...compare, source: text } }, overwrites && compare.source !== chosen.source.value);
}
