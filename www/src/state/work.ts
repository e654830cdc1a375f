// The one rule about the user's work: whatever was typed is in the list of recent inputs before anything replaces it.
//
// So text enters the state in two ways only: `typeIn` for the user's own, and `replaceWith` for any other.

import { batch, signal } from "@preact/signals";
import { announcement, type Announcement } from "./notices";
import { newId, readWork, writeWork } from "./recent";
import type { State } from "./state";
import { state, update } from "./store";

/** Less than this is no loss. */
const MIN_OVERWRITTEN = 16;

/** A state, with the recent input that it is. An example, a link or a lesson is none until it is typed in. */
export interface Desk {
  state: State;
  work?: string;
}

export const workId = signal<string | undefined>(undefined);
/** Where typing happens now, if not in the playground proper. */
export const place = signal<string | undefined>(undefined);
/** Counts the calls of `replaceWith`. */
export const openings = signal(0);
/** Counts the times that the program became another one, by `replaceWith` or by typing over it. */
export const programs = signal(0);

/** The typed text as this tab last read or wrote it. */
let lastKept: string[] = [];
let offer: Announcement | undefined;

export const currentDesk = (): Desk => ({ state: state.peek(), work: workId.peek() });

export function typedIn({ source, compare, closedCompare, unusedInput, run }: State): string[] {
  return [source, (compare ?? closedCompare)?.source ?? unusedInput ?? "", run.args, run.stdin];
}

export const isSameText = (a: string[], b: string[]) => a.every((text, index) => text === b[index]);

/** Whether losing so many of a text's characters at once amounts to writing over it. */
export const isOverwrite = (lost: number, length: number) => lost >= MIN_OVERWRITTEN && 2 * lost > length;

/** Brings the current input's entry in the list up to date. */
export function keepWork(): void {
  let id = workId.peek();
  const typed = typedIn(state.peek());
  if (id === undefined || typed.every((text) => text.trim() === "")) return;
  const stored = readWork(id);
  const isEditedElsewhere = stored !== undefined && !isSameText(typedIn(stored.state), lastKept);
  if (isEditedElsewhere) id = newId();
  // Looking at an input does not make it the newest, least of all beside a later version of it.
  const time = stored && isSameText(typed, lastKept) ? stored.time - Number(isEditedElsewhere) : Date.now();
  writeWork({ id, time, place: stored ? stored.place : place.peek(), state: state.peek() });
  lastKept = typed;
  workId.value = id;
}

/** Makes a change that holds the user's own text. One that overwrites most of the old text starts a new entry. */
export function typeIn(change: Partial<State>, overwrites = false): void {
  if (overwrites) keepWork();
  batch(() => {
    if (overwrites || workId.peek() === undefined) workId.value = newId();
    if (overwrites && change.source !== undefined) programs.value++;
    update(change);
  });
}

/** Shows another input, and returns the one that was there. */
export function replaceWith(next: Desk): Desk {
  keepWork();
  const previous = currentDesk();
  lastKept = typedIn(next.state);
  batch(() => {
    state.value = next.state;
    workId.value = next.work;
    openings.value++;
    programs.value++;
    if (announcement.peek() === offer) announcement.value = undefined;
  });
  return previous;
}

/** Says where typed text has gone, unless there is weightier news. */
export function offerBack(previous: Desk): void {
  if (previous.work === undefined || !readWork(previous.work) || announcement.peek()) return;
  const action = { title: "Bring it back", run: () => void replaceWith(previous) };
  announcement.value = offer = { text: "Your input is kept under Recent.", action };
}
