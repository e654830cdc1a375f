// What is lit, and how pointing and clicking change that.

import { computed, signal } from "@preact/signals";
import type { Line, Stage } from "lowerdeck";
import { isSameAnchor, type Anchor } from "../model/anchor";
import { NO_FAMILY, type Family } from "../model/provenance";
import { provenance } from "./results";
import { PIN_COUNT } from "./state";
import { chosen, update } from "./store";

export const hover = signal<Anchor | null>(null);

const familyOf = (anchor: Anchor | null) => (anchor ? provenance.value.family(anchor) : NO_FAMILY);

export const hovered = computed(() => familyOf(hover.value));
export const selected = computed(() => familyOf(chosen.selection.value));
export const pinned = computed(() => chosen.pins.value.map(familyOf));

/** The attributes that colour something, given how to tell whether a family includes it. */
export function lightOf(isIn: (family: Family) => boolean) {
  const isSelected = isIn(selected.value);
  const own = chosen.pins.value.findIndex((pin) => isSameAnchor(pin, chosen.selection.value));
  const pin = isSelected && own >= 0 ? own : pinned.value.findLastIndex(isIn);
  return {
    "data-light": pin >= 0 ? `pin-${pin + 1}` : isSelected ? "selected" : undefined,
    "data-hover": isIn(hovered.value) ? "" : undefined,
  };
}

export const lightOfLine = (id: number) => lightOf((family) => family.lines.has(id));

/** Selects and pins. A second click lets go. */
export function togglePin(anchor: Anchor): void {
  const pins = [...chosen.pins.value];
  const own = pins.findIndex((pin) => isSameAnchor(pin, anchor));
  if (own >= 0) return unpin(own);
  const free = [...pins, null].indexOf(null);
  // With every pin in use, they are reused in turn.
  const next = (pins.findIndex((pin) => isSameAnchor(pin, chosen.selection.value)) + 1) % PIN_COUNT;
  pins[free < PIN_COUNT ? free : next] = anchor;
  update({ pins, selection: anchor, ...(!chosen.stepsOnlySelection.value && { step: null }) });
}

export function unpin(index: number): void {
  const pins = chosen.pins.value.with(index, null);
  const selection = chosen.selection.value;
  const wasSelected = isSameAnchor(chosen.pins.value[index] ?? null, selection);
  update({ pins, selection: wasSelected ? (pins.findLast(Boolean) ?? null) : selection });
}

/** The handlers that make an element stand for something. The innermost such element wins. */
export function pointsAt(anchor: () => Anchor) {
  const only = (action: () => void) => (event: Event) => {
    event.stopPropagation();
    action();
  };
  return {
    onPointerOver: only(() => (hover.value = anchor())),
    onPointerOut: only(() => (hover.value = null)),
    onClick: only(() => isCopying() || togglePin(anchor())),
  };
}

/** Whether the click only ends a drag over text. */
function isCopying(): boolean {
  const text = getSelection();
  return text?.type === "Range" && !text.anchorNode?.parentElement?.closest(".editor");
}

/** All the attributes of an element that stands for a line. */
export function linkedTo(line: Line) {
  return { ...pointsAt(() => provenance.value.anchorOf(line)), ...lightOfLine(line.id) };
}

/** The line of a stage that best stands for the selection. */
export function selectedLine({ lines }: Stage): Line | undefined {
  const { seeds, lines: family } = selected.value;
  return lines.find((line) => seeds.has(line.id)) ?? lines.find((line) => family.has(line.id));
}

export function selectLine(line: Line): void {
  update({ selection: provenance.value.anchorOf(line), step: null });
}
