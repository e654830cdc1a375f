// The page's side of the Step view. The machine lives in a worker, and the state holds only its position.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Message } from "lowerdeck";
import { Lane } from "../compiler/lane";
import { optionsOf } from "../compiler/options";
import { showPane } from "../state/layout";
import { isNative, trace } from "../state/results";
import { LIMITS, wantedEntries } from "../state/running";
import { chosen, update } from "../state/store";
import { openings } from "../state/work";
import type { Move, Picture, Stride } from "./session";

/** Loading takes the whole module, so it waits for a pause in typing. */
const EDIT_DELAY_MS = 300;
/** A key that is held down must not run on for long after it is let go. */
const MAX_WAITING = 8;

export const isStepping = computed(() => chosen.machine.value !== null);
export const picture = signal<Picture | undefined>(undefined);
/** The one before the last move, to tell what that changed. */
export const earlier = signal<Picture | undefined>(undefined);
export const errors = signal<Message[]>([]);
export const isMoving = computed(() => picture.value?.isUnfinished ?? false);
export const breakpoints = computed(() => chosen.machine.value?.breakpoints ?? []);

/** The position that a link or a reload has brought. Nothing runs until the user asks. */
export const offered = computed(() => {
  const position = chosen.machine.value?.position ?? 0;
  return picture.value?.state.executed === 0 && position > 0 ? position : undefined;
});

/** In the library, that of the call. After a jump to nowhere, the one that is to blame. */
export const currentLine = computed(() => {
  const { state, stop } = picture.value ?? {};
  if (stop?.reason === "fault") return stop.message.location?.line;
  return state?.frames.find(({ location }) => location)?.location?.line;
});

let lane: Lane | undefined;
let waiting: Move[] = [];
let isBusy = false;

function setPosition(position: number): void {
  const machine = chosen.machine.peek();
  if (machine && machine.position !== position) update({ machine: { ...machine, position } });
}

function send(wanted: Move, keepsPosition = false): void {
  const { args, stdin } = chosen.run.value;
  const { maxMemoryBytes, maxOutputBytes } = LIMITS;
  const options = { ...optionsOf(chosen.config.value), maxMemoryBytes, maxOutputBytes, stdin };
  const accept = (result: Picture) => {
    isBusy = false;
    const next = waiting.shift();
    batch(() => {
      if (!isMoving.value) earlier.value = picture.value;
      picture.value = result;
      if (!keepsPosition) setPosition(result.state.executed);
    });
    if (next ?? result.isUnfinished) send(next ?? wanted);
  };
  const fail = (messages: Message[]) => {
    forget();
    errors.value = messages;
  };
  isBusy = true;
  lane ??= new Lane();
  const call = { entries: wantedEntries.value, args };
  lane.request("step", [chosen.source.value, call, options, wanted, breakpoints.value], accept, fail);
}

function forget(): void {
  lane?.close();
  waiting = [];
  isBusy = false;
  batch(() => {
    picture.value = earlier.value = undefined;
    errors.value = [];
  });
}

/** It also ends a move that is under way, and waits for a program that is loading. Of several positions, only the last matters. */
export function ask(wanted: Move): void {
  if (picture.value && !isBusy) return send(wanted);
  if ("position" in wanted) waiting = [];
  if (waiting.length < MAX_WAITING) waiting.push(wanted);
}

export const move = (stride: Stride, isBack = false) => ask({ stride, isBack });

export function toggleContinue(): void {
  if (isMoving.value) ask({ position: picture.value?.state.executed ?? 0 });
  else move("onwards");
}

export function toggleBreakpoint(line: number | undefined): void {
  const machine = chosen.machine.value;
  if (!machine || line === undefined) return;
  const others = machine.breakpoints.filter((other) => other !== line);
  update({
    machine: { ...machine, breakpoints: others.length < machine.breakpoints.length ? others : [...others, line] },
  });
}

export function toggleStepping(): void {
  if (!isStepping.value && !isNative.value) return;
  update({ machine: isStepping.value ? null : { position: 0, breakpoints: [] } });
  showPane("stages");
}

const program = computed(() => {
  const parts = [chosen.source, chosen.config, chosen.run].map(({ value }) => value);
  // The entry follows the function on show only where there is no `main`.
  const entry = trace.value?.functions.includes("main") ? "" : trace.value?.function;
  return isStepping.value && trace.value ? JSON.stringify([parts, entry]) : undefined;
});

let loadedOpening = -1;

// Another program starts from its beginning. One that has just been opened keeps the position that it came with.
effect(() => {
  const isNewlyOpened = openings.value !== loadedOpening;
  const isWanted = program.value !== undefined;
  untracked(forget);
  if (!isWanted) return;
  const load = () => {
    loadedOpening = openings.value;
    send({ position: 0 }, isNewlyOpened);
  };
  const timer = setTimeout(load, isNewlyOpened ? 0 : EDIT_DELAY_MS);
  return () => clearTimeout(timer);
});
