// A program's input and output.

import { useLayoutEffect, useRef } from "preact/hooks";
import { check, trace } from "../state/results";
import { entry, isRunning, obstacle, outcome, output } from "../state/running";
import type { State } from "../state/state";
import { chosen, update } from "../state/store";
import { Prose } from "../ui/code";
import { Select } from "../ui/controls";
import { MessageView } from "./messages";

function set(change: Partial<State["run"]>): void {
  update({ run: { ...chosen.run.value, ...change } });
}

export function RunPanel() {
  const { args, stdin } = chosen.run.value;
  return (
    <div class="run">
      <div class="run-input">
        <Select
          label="Call"
          value={entry.value}
          choices={trace.value?.functions.map((name) => [name, `@${name}`]) ?? []}
          onChange={(entry) => set({ entry })}
        />
        <input
          aria-label="Arguments"
          placeholder="Arguments"
          value={args}
          onInput={(event) => set({ args: event.currentTarget.value })}
        />
        <textarea
          aria-label="Standard input"
          placeholder="Standard input"
          value={stdin}
          onInput={(event) => set({ stdin: event.currentTarget.value })}
        />
      </div>
      <Console />
    </div>
  );
}

function summary(): string {
  if (isRunning.value) return "Running as WebAssembly…";
  if (obstacle.value) return "This module cannot run as WebAssembly.";
  return outcome.value?.summary ?? "Run compiles for wasm32, whatever the target, and runs that here.";
}

function Console() {
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(
    () => void scroller.current?.scrollTo(0, scroller.current.scrollHeight),
    [output.value, outcome.value],
  );
  const errors = obstacle.value ? [obstacle.value] : (outcome.value?.errors ?? []);
  return (
    <div class="scroller console" ref={scroller} tabIndex={0}>
      <pre role="log" aria-label="Program output">
        {output.value.map(({ stream, text }) => (
          <span class={stream}>{text}</span>
        ))}
      </pre>
      <div aria-live="polite">
        {check.value?.runWarnings.map((message) => (
          <MessageView message={message} isWarning />
        ))}
        {errors.map((message) => (
          <MessageView message={message} />
        ))}
        <p class="aside">
          <Prose text={summary()} />
        </p>
      </div>
    </div>
  );
}
