// A program's input and output.

import { useLayoutEffect, useRef } from "preact/hooks";
import { signatureOf } from "../model/arguments";
import { check, entries, isNative, simulates, trace } from "../state/results";
import { entry, isOutdated, isRunning, manner, obstacle, outcome, output, toggleRun } from "../state/running";
import { chosen, update } from "../state/store";
import { isOverwrite, typeIn } from "../state/work";
import { Prose } from "../ui/code";
import { Select } from "../ui/controls";
import { MessageView } from "./messages";

/** A plain field does not say what an edit took out, but what followed the caret is still there. */
function edit(part: "args" | "stdin", { value, selectionEnd }: HTMLInputElement | HTMLTextAreaElement): void {
  const old = chosen.run.value[part];
  const after = value.length - (selectionEnd ?? value.length);
  let before = 0;
  while (before < old.length && old[before] === value[before]) before++;
  typeIn({ run: { ...chosen.run.value, [part]: value } }, isOverwrite(old.length - before - after, old.length));
}

function hint(): string {
  const { name = "main", params = [] } = entry.value ?? {};
  return name === "main" ? "Arguments" : signatureOf(params) || "No arguments";
}

export function RunPanel() {
  const { args, stdin } = chosen.run.value;
  return (
    <div class="run">
      <div class="run-input">
        <button type="button" class="button is-primary run-here" onClick={toggleRun}>
          {isRunning.value ? "Stop" : "Run"}
        </button>
        <Select
          label="Call"
          value={entry.value?.name ?? ""}
          choices={entries.value.map(({ name }) => [name, `@${name}`])}
          onChange={(entry) => update({ run: { ...chosen.run.value, entry } })}
        />
        {isNative.value && (
          <Select
            label="Run on"
            value={chosen.runsOn.value}
            choices={
              [
                ["target", trace.value?.target ?? ""],
                ["wasm32", "wasm32"],
              ] as const
            }
            onChange={(runsOn) => update({ runsOn })}
          />
        )}
        <input
          aria-label="Arguments"
          placeholder={hint()}
          title={hint()}
          value={args}
          onInput={(event) => edit("args", event.currentTarget)}
        />
        <textarea
          aria-label="Standard input"
          placeholder="Standard input"
          value={stdin}
          onInput={(event) => edit("stdin", event.currentTarget)}
        />
      </div>
      <Console />
    </div>
  );
}

function summary(): string {
  if (isRunning.value)
    return isOutdated.value ? "Running the input as it was before your edit…" : `Running ${manner.value}…`;
  if (obstacle.value) return `This module cannot run ${manner.value}.`;
  if (isOutdated.value) return "The input has changed since the last run. Run it again.";
  const plan = simulates.value
    ? `${trace.value?.target} and simulates that. wasm32 is faster`
    : "wasm32 and runs that here";
  return outcome.value?.summary ?? `Run compiles for ${plan}.`;
}

function Console() {
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(
    () => void scroller.current?.scrollTo(0, scroller.current.scrollHeight),
    [output.value, outcome.value],
  );
  // What an earlier text printed, and the lines where it failed, would be taken for this one's.
  const isShown = isRunning.value || !isOutdated.value;
  const failures = isShown ? (outcome.value?.errors ?? []) : [];
  const errors = obstacle.value ? [obstacle.value] : failures;
  return (
    <div class="scroller console" ref={scroller} tabIndex={0}>
      <pre role="log" aria-label="Program output">
        {isShown && output.value.map(({ stream, text }) => <span class={stream}>{text}</span>)}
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
