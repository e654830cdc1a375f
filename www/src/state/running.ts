// Runs the module as WebAssembly, in a worker that Stop can always end.

import { computed, signal } from "@preact/signals";
import type { Message } from "lowerdeck";
import type { Output } from "../compiler/jobs";
import { Lane } from "../compiler/lane";
import { runOptionsOf } from "../compiler/options";
import { parseArguments } from "../model/arguments";
import { embedding, phonePane } from "./layout";
import { check, trace } from "./results";
import { chosen, update } from "./store";

const LIMITS = { timeoutMs: 30_000, maxOutputBytes: 1 << 17, maxMemoryBytes: 1 << 29 };

export const output = signal<Output[]>([]);
export const outcome = signal<{ summary: string; errors: Message[] } | undefined>(undefined);
const lane = signal<Lane | undefined>(undefined);

export const isRunning = computed(() => lane.value !== undefined);

/** Why the module cannot run, if it cannot. */
export const obstacle = computed(() => check.value?.runErrors[0]);

export const entry = computed(() => {
  const { functions = [], function: shown = "main" } = trace.value ?? {};
  return [chosen.run.value.entry, "main"].find((name) => functions.includes(name)) ?? shown;
});

function finish(summary: string, errors: Message[] = []): void {
  lane.value?.close();
  lane.value = undefined;
  outcome.value = { summary, errors };
}

function append(pieces: Output[]): void {
  output.value = [...output.value, ...pieces];
}

export function toggleRun(): void {
  update({ dock: "run" });
  phonePane.value = embedding ? phonePane.value : "dock";
  if (isRunning.value) return finish("Stopped.");
  if (obstacle.value) return;
  const { args, stdin } = chosen.run.value;
  const name = entry.value;
  const options = { ...runOptionsOf(chosen.config.value), ...LIMITS, entry: name, stdin };
  output.value = [];
  outcome.value = undefined;
  lane.value = new Lane(append);
  lane.value.request(
    "run",
    [chosen.source.value, { ...options, args: parseArguments(args, name !== "main") }],
    ({ exitCode, result, milliseconds }) => {
      const end = name === "main" || result === undefined ? `exited with code ${exitCode}` : `returned ${result}`;
      finish(`\`@${name}\` ran as WebAssembly and ${end}, in ${milliseconds} ms with compiling.`);
    },
    (errors) => finish(`\`@${name}\` did not finish.`, errors),
  );
}
