// Runs the module on the simulated target or as WebAssembly, in a worker that Stop can always end.

import { computed, signal } from "@preact/signals";
import type { Message } from "lowerdeck";
import type { Output } from "../compiler/jobs";
import { Lane } from "../compiler/lane";
import { optionsOf, runOptionsOf } from "../compiler/options";
import { chooseEntry } from "../model/entries";
import { embedding, showPane } from "./layout";
import { check, entries, simulates, trace } from "./results";
import { chosen, update } from "./store";
import { programs } from "./work";

export const LIMITS = { timeoutMs: 30_000, maxOutputBytes: 1 << 17, maxMemoryBytes: 1 << 29 };

export const output = signal<Output[]>([]);
export const outcome = signal<{ summary: string; errors: Message[] } | undefined>(undefined);
const lane = signal<Lane | undefined>(undefined);
const sourceThatRan = signal<string | undefined>(undefined);

export const isRunning = computed(() => lane.value !== undefined);
/** Whether the input has been edited since the output began. */
export const isOutdated = computed(
  () => sourceThatRan.value !== undefined && sourceThatRan.value !== chosen.source.value,
);

/** How Run runs a program, to follow that verb. */
export const manner = computed(() => (simulates.value ? `on a simulated ${trace.value?.target}` : "as WebAssembly"));

/** Why the module cannot run, if it cannot. */
export const obstacle = computed(() => check.value?.runErrors[0]);

export const wantedEntries = computed(() => [chosen.run.value.entry, "main", trace.value?.function ?? ""]);
export const entry = computed(() => chooseEntry(entries.value, wantedEntries.value));

function stop(): void {
  lane.peek()?.close();
  lane.value = undefined;
}

function finish(summary: string, errors: Message[] = []): void {
  stop();
  outcome.value = { summary, errors };
}

function clear(): void {
  stop();
  output.value = [];
  outcome.value = undefined;
  sourceThatRan.value = undefined;
}

function append(pieces: Output[]): void {
  output.value = [...output.value, ...pieces];
}

export function toggleRun(): void {
  update({ dock: "run" });
  if (!embedding) showPane("dock");
  if (isRunning.value) return finish("Stopped.");
  if (obstacle.value) return;
  const { args, stdin } = chosen.run.value;
  const options = { ...(simulates.value ? optionsOf : runOptionsOf)(chosen.config.value), ...LIMITS, stdin };
  const how = manner.value;
  clear();
  sourceThatRan.value = chosen.source.value;
  lane.value = new Lane(append);
  lane.value.request(
    "run",
    [chosen.source.value, { entries: wantedEntries.value, args }, options, simulates.value],
    ({ name, exitCode, result, executed, milliseconds }) => {
      const end = name === "main" || result === undefined ? `exited with code ${exitCode}` : `returned ${result}`;
      const length = executed === undefined ? "" : `${executed.toLocaleString("en")} instructions and `;
      finish(`\`@${name}\` ran ${how} and ${end}, in ${length}${milliseconds} ms with compiling.`);
    },
    (errors) => finish(errors[0]?.id === "usage" ? "Nothing ran." : "The program did not finish.", errors),
  );
}

programs.subscribe(() => {
  clear();
  entries.value = [];
});
