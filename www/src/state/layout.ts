// How much of the page is shown. It depends on where the page is, so it is no part of the state.

import { effect, signal } from "@preact/signals";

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

effect(() => {
  const { dataset } = document.documentElement;
  dataset.mode = isProjecting.value ? "projector" : embedding ? "embed" : "page";
  dataset.pane = phonePane.value;
});
