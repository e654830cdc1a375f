// The inputs that the user has worked on. Each has a key of its own, so tabs never write over each other's.

import { signal } from "@preact/signals";
import * as v from "valibot";
import { checked, count, name, readState } from "./schema";
import type { State } from "./state";
import { browserStore } from "./storage";

const PREFIX = "lowerdeck.work.";
/** Where release 0.1 kept its one draft. */
const DRAFT_KEY = "lowerdeck.draft";

export interface Work {
  id: string;
  /** When it was last typed in, as `Date.now` gives it. */
  time: number;
  /** The title of the lesson, or the embed, that it grew from. */
  place?: string;
  state: State;
}

const stored = v.object({ version: v.literal(1), id: name, time: count, place: v.optional(name), state: v.unknown() });

/** What the browser had no room for. It lasts only as long as the page. */
export const unsaved = signal<Work[]>([]);

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

function readKey(key: string): Work | undefined {
  return browserStore.read(key, (data) => {
    const { id, time, place, state } = checked(stored, data);
    return { id, time, place, state: readState(state) };
  });
}

export const readWork = (id: string) => unsaved.peek().find((work) => work.id === id) ?? readKey(PREFIX + id);

export function writeWork(work: Work): boolean {
  const isSaved = browserStore.write(PREFIX + work.id, { version: 1, ...work });
  const others = unsaved.peek().filter(({ id }) => id !== work.id);
  unsaved.value = isSaved ? others : [...others, work];
  return isSaved;
}

export function removeWork(id: string): void {
  browserStore.remove(PREFIX + id);
  unsaved.value = unsaved.peek().filter((work) => work.id !== id);
  // There may be room now.
  unsaved.peek().forEach(writeWork);
}

/** The newest first. */
export function recentWork(): Work[] {
  const all = [...browserStore.keys(PREFIX).flatMap((key) => readKey(key) ?? []), ...unsaved.peek()];
  return [...new Map(all.map((work) => [work.id, work])).values()].sort((a, b) => b.time - a.time);
}

export function migrateDraft(): void {
  const state = browserStore.read(DRAFT_KEY, readState);
  if (!state) return;
  // Two copies of a large draft would not fit.
  browserStore.remove(DRAFT_KEY);
  if (!writeWork({ id: newId(), time: Date.now(), state })) browserStore.write(DRAFT_KEY, state);
}
