// What the compiler makes of the state. Each input change starts the work that depends on it.

import { batch, computed, effect, signal } from "@preact/signals";
import type { Message, Rule, Stage, Trace } from "lowerdeck";
import type { Caller } from "../analyses/calls";
import type { Check } from "../compiler/jobs";
import { Lane } from "../compiler/lane";
import { optionsOf, runOptionsOf } from "../compiler/options";
import { recognise } from "../model/language";
import type { Entry } from "../model/entries";
import { Provenance } from "../model/provenance";
import { nearestStage } from "../model/stages";
import { chosen } from "./store";
import { openings } from "./work";

/** Checking takes the whole module, so it waits for a pause in typing. */
const CHECK_DELAY_MS = 300;

const latest = signal<Trace | undefined>(undefined);
/** The newest trace that has something to show. */
export const trace = signal<Trace | undefined>(undefined);
export const otherTrace = signal<Trace | undefined>(undefined);
/** The call graph below the function on show, while it is wanted. */
export const callers = signal<Caller[] | undefined>(undefined);
export const check = signal<Check | undefined>(undefined);
/** What Run can call, as of the last check that could tell. */
export const entries = signal<Entry[]>([]);
/** Changes when a trace arrives for other options or another input, but not for an edit. */
export const shownSetting = signal("");
export const rules = signal(new Map<string, Rule>());
export const isCompiling = signal(true);
/** Why the last file was not opened. */
export const refusal = signal<Message | undefined>(undefined);
/** Trouble that is the page's own. */
export const notice = signal<Message | undefined>(undefined);

export const isStale = computed(() => trace.value !== latest.value);
/** A module for a system that there is no target for may still run as WebAssembly. */
const isForeign = computed(() => latest.value?.target === "" && latest.value.functions.length > 0);
/** Whether the code on show is a processor's, and whether Run is to simulate that. */
export const isNative = computed(() => !["", "wasm32"].includes(trace.value?.target ?? ""));
export const simulates = computed(() => isNative.value && !isForeign.value && chosen.runsOn.value === "target");
export const stages = computed(() => trace.value?.stages ?? []);
export const stage = computed(() => nearestStage(stages.value, chosen.stage.value));
export const provenance = computed(() => new Provenance(stages.value));

/** The function that B is to show. */
export const otherFunction = computed(() => chosen.compare.value?.function ?? trace.value?.function ?? "");

export function stageBefore(later: Stage): Stage | undefined {
  return stages.value[stages.value.indexOf(later) - 1];
}

function distinct(...lists: (Message[] | undefined)[]): Message[] {
  const all = lists.flatMap((list) => list ?? []);
  return [...new Map(all.map((message) => [`${message.location?.line} ${message.text}`, message])).values()];
}

export const verdict = computed(() => ({
  errors: distinct(latest.value?.errors, check.value?.errors, refusal.value && [refusal.value]),
  warnings: distinct(latest.value?.warnings, check.value?.warnings, notice.value && [notice.value]),
}));

function failedTrace(errors: Message[]): Trace {
  return { schema: 1, target: "", function: "", functions: [], stages: [], errors, warnings: [] };
}

function show(result: Trace, setting: string): void {
  if (result.stages.length > 0 || result.errors.length === 0 || !trace.peek()) trace.value = result;
  latest.value = result;
  shownSetting.value = setting;
  isCompiling.value = false;
}

/** A second input is recognised by itself. */
export const otherLanguage = computed(
  () => recognise(chosen.compare.value?.source ?? "") ?? chosen.config.value.language,
);

export function startCompiling(): void {
  const main = new Lane();
  const other = new Lane();
  const background = new Lane();
  const options = computed(() => ({ ...optionsOf(chosen.config.value), function: chosen.function.value }));
  effect(() => {
    isCompiling.value = true;
    refusal.value = undefined;
    const setting = JSON.stringify([openings.value, options.value]);
    const accept = (result: Trace) => batch(() => show(result, setting));
    main.request("trace", [chosen.source.value, options.value], accept, (errors) => accept(failedTrace(errors)));
  });

  // The rules can wait until the first trace is on screen.
  effect(() => {
    if (isCompiling.value || rules.value.size > 0) return;
    main.request("rules", [], (all) => (rules.value = new Map(all.map((rule) => [rule.id, rule]))));
  });

  effect(() => {
    const compare = chosen.compare.value;
    const showOther = (result: Trace | undefined) => void (otherTrace.value = result);
    if (!compare) return showOther(undefined);
    const options = {
      ...optionsOf({ ...compare.config, language: otherLanguage.value }),
      function: otherFunction.value,
    };
    const source = compare.source ?? chosen.source.value;
    other.request("trace", [source, options], showOther, (errors) => showOther(failedTrace(errors)));
  });

  const wantsCalls = computed(() => chosen.view.value === "calls" && !chosen.compare.value);
  effect(() => {
    callers.value = undefined;
    if (wantsCalls.value)
      other.request("calls", [chosen.source.value, options.value], (found) => (callers.value = found));
  });

  // A second worker that started with the page would hold up the first.
  const hasStarted = computed(() => latest.value !== undefined);
  effect(() => {
    if (!hasStarted.value) return;
    const source = chosen.source.value;
    const emit = simulates.value ? "object" : "wasm";
    const options = { ...(simulates.value ? optionsOf : runOptionsOf)(chosen.config.value), emit } as const;
    let isCurrent = true;
    const accept = (result: Check) => {
      if (!isCurrent) return;
      check.value = result;
      if (result.entries) entries.value = result.entries;
    };
    const timer = setTimeout(() => background.request("check", [source, options], accept), CHECK_DELAY_MS);
    check.value = undefined;
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  });
}
