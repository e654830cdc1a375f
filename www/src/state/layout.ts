// How much of the page is shown. It depends on where the page is, so it is no part of the state.

import { effect, signal } from "@preact/signals";
import * as v from "valibot";
import { checked } from "./schema";
import { browserStore } from "./storage";

export const PANES = ["source", "stages", "explanation", "dock"] as const;
export type Pane = (typeof PANES)[number];

const query = new URLSearchParams(location.search);
const asked = PANES.filter((pane) => query.get("embed")?.split(",").includes(pane));

/** In an iframe: `?embed=source,stages`, and `&editable` if the source may be changed. */
export const embedding = query.has("embed")
  ? { panes: asked.length > 0 ? asked : (["stages"] as Pane[]), isEditable: query.has("editable") }
  : undefined;

export const isReadOnly = embedding?.isEditable === false;

export const isProjecting = signal(false);
/** The one pane that a phone shows. */
export const phonePane = signal<Pane>(embedding?.panes[0] ?? "stages");

/** What a divider sizes: the left column, and the lower pane of each column. */
export type Part = "left" | "dock" | "explanation";
/** In percent of the room that a part shares with its neighbour. */
export const MIN_SHARE = 12;
export const MAX_SHARE = 88;

const KEY = "lowerdeck.layout";
const share = v.optional(v.pipe(v.number(), v.minValue(MIN_SHARE), v.maxValue(MAX_SHARE)));
const stored = v.object({ version: v.literal(1), left: share, dock: share, explanation: share });

/** The sizes that the user has chosen on this screen. */
export const shares = signal<Partial<Record<Part, number>>>(
  browserStore.read(KEY, (data) => checked(stored, data)) ?? {},
);
export const hiddenPanes = signal<Pane[]>([]);

/** Without a percentage, the part gets its usual size back. */
export function resize(part: Part, percent?: number): void {
  shares.value = { ...shares.value, [part]: percent && Math.min(MAX_SHARE, Math.max(MIN_SHARE, percent)) };
  browserStore.write(KEY, { version: 1, ...shares.value });
}

export function togglePane(pane: Pane): void {
  const hidden = hiddenPanes.value;
  if (hidden.includes(pane)) hiddenPanes.value = hidden.filter((other) => other !== pane);
  // Hiding the last one brings the others back.
  else hiddenPanes.value = isAlone(pane) ? [pane] : [...hidden, pane];
}

export function showAllPanes(): void {
  hiddenPanes.value = [];
}

export const isAlone = (pane: Pane) => PANES.every((other) => other === pane || hiddenPanes.value.includes(other));

export function toggleAlone(pane: Pane): void {
  hiddenPanes.value = isAlone(pane) ? [] : PANES.filter((other) => other !== pane);
}

/** Brings a pane into sight, if the page has it. */
export function showPane(pane: Pane): void {
  if (embedding?.panes.includes(pane) === false) return;
  hiddenPanes.value = hiddenPanes.value.filter((other) => other !== pane);
  phonePane.value = pane;
}

effect(() => {
  const { dataset } = document.documentElement;
  dataset.mode = isProjecting.value ? "projector" : embedding ? "embed" : "page";
  dataset.pane = phonePane.value;
  dataset.hidden = hiddenPanes.value.join(" ");
});
