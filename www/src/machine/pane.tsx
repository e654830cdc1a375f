// The Step view: controls, what the next instruction does, and the code, the registers and the stack beside each other.

import { MessageView } from "../panels/messages";
import { trace } from "../state/results";
import { Prose } from "../ui/code";
import { Empty, IconButton } from "../ui/controls";
import { Instructions } from "./instructions";
import { Stack } from "./memory";
import { Registers } from "./registers";
import type { Picture, Stride } from "./session";
import { ask, errors, isMoving, move, offered, picture, toggleContinue, toggleStepping } from "./state";

const STRIDES: [Stride, label: string, title: string][] = [
  ["line", "Line", "On to the next line (])"],
  ["over", "Over", "On to the next line, without stopping in calls (N)"],
  ["out", "Out", "On until this function returns (O)"],
];

export function MachinePane() {
  const now = picture.value;
  return (
    <section class="pane stages machine" aria-label="Step">
      <Controls now={now} />
      {errors.value.map((message) => (
        <MessageView message={message} />
      ))}
      {!now && errors.value.length === 0 && <Empty>Loading the program…</Empty>}
      {now && (
        <>
          <Sentence now={now} />
          <div class="machine-body">
            <Instructions now={now} />
            <Registers now={now} />
            <Stack now={now} />
          </div>
        </>
      )}
    </section>
  );
}

function Controls({ now }: { now: Picture | undefined }) {
  const { state, earliest = 0, furthest = 0, stop } = now ?? {};
  const executed = state?.executed ?? 0;
  // A disabled button would lose the focus, so these only say that they are.
  const button = (label: string, title: string, isIdle: boolean, onClick: () => void) => (
    <button type="button" title={title} aria-disabled={isIdle} onClick={onClick}>
      {label}
    </button>
  );
  const atStart = executed <= earliest;
  const atEnd = !now || Boolean(stop);
  return (
    <div class="pane-head stepper">
      <div class="segments" role="group" aria-label="Go back">
        {button("Rewind", "Back to a breakpoint, or to the start (Shift+C)", atStart, () => move("onwards", true))}
        {button("Line back", "Back to the start of a line ([)", atStart, () => move("line", true))}
        {button("Back", "Undo one instruction (,)", atStart, () => move("instruction", true))}
      </div>
      <div class="segments" role="group" aria-label="Go on">
        {button("Next", "Run one instruction (.)", atEnd, () => move("instruction"))}
        {STRIDES.map(([stride, label, title]) => button(label, title, atEnd, () => move(stride)))}
        {button(isMoving.value ? "Pause" : "Continue", "On to a breakpoint, or to the end (C)", atEnd, toggleContinue)}
      </div>
      <input
        type="range"
        aria-label="Timeline"
        min={earliest}
        max={furthest}
        value={executed}
        aria-valuetext={`${executed} of ${furthest} instructions`}
        onInput={(event) => ask({ position: event.currentTarget.valueAsNumber })}
      />
      <span class="count aside">
        {executed.toLocaleString("en")} run on a simulated {trace.value?.target}
      </span>
      <IconButton icon="close" label="Back to the stages" onClick={toggleStepping} />
    </div>
  );
}

function Sentence({ now: { stop, sentence, earliest, state } }: { now: Picture }) {
  const position = offered.value;
  const result = stop?.reason === "exit" && stop.result !== undefined ? `returned ${stop.result}` : undefined;
  const text = stop?.reason === "exit" ? `The program has ${result ?? `exited with code ${stop.exitCode}`}.` : sentence;
  return (
    <div class="machine-sentence" aria-live="polite">
      {stop?.reason === "fault" ? (
        <MessageView message={stop.message} />
      ) : (
        <p>
          <Prose text={isMoving.value ? "Running…" : text} />
          {earliest > 0 && state.executed === earliest && " What came before has been forgotten, to save memory."}
        </p>
      )}
      {position !== undefined && (
        <button type="button" class="button" onClick={() => ask({ position })}>
          Run to instruction {position.toLocaleString("en")}, where this was left
        </button>
      )}
    </div>
  );
}
