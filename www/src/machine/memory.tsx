// The stack, frame by frame, and below the Step view the globals, the heap and the output.

import { computed } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Prose } from "../ui/code";
import { Changed } from "./registers";
import type { Picture, Shown } from "./session";
import { earlier, picture } from "./state";

/** What a part is called, and its hue. */
const KINDS: Record<string, [title: (part: Shown) => string, hue: number]> = {
  "return-address": [() => "return address", 4],
  saved: [({ name }) => `saved ${name}`, 0],
  canary: [() => "canary", 2],
  spill: [() => "spilled values", 0],
  temporary: [() => "temporary", 0],
  outgoing: [() => "arguments to pass", 0],
  heap: [({ size }) => `${size}-byte block`, 3],
};

const earlierTexts = computed(() => {
  const { frames = [], globals = [], heap = [] } = earlier.value ?? picture.value ?? {};
  return new Map([...frames.flat(), ...globals, ...heap].map(({ address, text }) => [address, text]));
});

function Part({ part }: { part: Shown }) {
  const { kind, name, address, lengths, text, leads, overwritten } = part;
  const [title, hue] = KINDS[kind] ?? [() => (name || "unnamed") + lengths.map((length) => `[${length}]`).join(""), 1];
  const isChanged = earlierTexts.value.get(address) !== text;
  return (
    <div class="machine-part" data-hue={hue} data-changed={isChanged ? "" : undefined}>
      <code class="aside">{address.toString(16)}</code>
      <span>{title(part)}</span>
      <span>
        <code>{text}</code>
        {leads && !overwritten && (
          <span class="aside">
            {" "}
            <Prose text={`to ${leads}`} />
          </span>
        )}
        {overwritten && <strong> overwritten</strong>}
        <Changed isChanged={isChanged} />
      </span>
    </div>
  );
}

/** High addresses are at the top, so the stack grows down the page. */
export function Stack({ now: { frames, depth, state } }: { now: Picture }) {
  const scroller = useRef<HTMLElement>(null);
  useLayoutEffect(() => void scroller.current?.scrollTo(0, scroller.current.scrollHeight), [frames]);
  const hidden = depth - frames.length;
  const drawn = state.frames.map(({ function: name, location }, index) => (
    <li class="machine-frame" key={depth - index}>
      <h3>
        <code>{name || "no function"}</code>{" "}
        <span class="aside">{location ? `line ${location.line}` : name && "in the C library"}</span>
      </h3>
      {frames[index]?.map((part) => (
        <Part part={part} />
      ))}
    </li>
  ));
  return (
    <section class="scroller machine-stack" aria-label="Stack" tabIndex={0} ref={scroller}>
      <h2>
        Stack<span>{depth === 1 ? "1 frame" : `${depth.toLocaleString("en")} frames`}</span>
      </h2>
      {hidden > 0 && <p class="aside">{hidden.toLocaleString("en")} outer frames are not drawn.</p>}
      <ol>{drawn.reverse()}</ol>
      <p class="aside">
        The stack pointer is at <code>{state.stackPointer.toString(16)}</code>.
      </p>
    </section>
  );
}

export function MemoryPane() {
  const { globals = [], globalCount = 0, heap = [], stdout, stderr } = picture.value ?? {};
  const output = useRef<HTMLElement>(null);
  useLayoutEffect(() => void output.current?.scrollTo(0, output.current.scrollHeight), [stdout, stderr]);
  return (
    <section class="pane explanation machine" aria-label="Memory and output">
      <div class="machine-body">
        <section class="scroller" aria-label="Globals and heap" tabIndex={0}>
          <h2>Globals and heap</h2>
          {[...globals, ...heap].map((part) => (
            <Part part={part} />
          ))}
          {globalCount > globals.length && (
            <p class="aside">{globalCount - globals.length} more globals are not shown.</p>
          )}
          {globals.length + heap.length === 0 && <p class="aside">There are none.</p>}
        </section>
        <section class="scroller machine-output" aria-label="Output" tabIndex={0} ref={output}>
          <h2>Output</h2>
          <pre>
            {stdout}
            <span class="stderr">{stderr}</span>
          </pre>
        </section>
      </div>
    </section>
  );
}
