// The function at hand: each line of its source, over the instructions that it became.

import { computed } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { chosen } from "../state/store";
import { tokensOf } from "../syntax";
import type { Picture } from "./session";
import { breakpoints, currentLine, toggleBreakpoint } from "./state";

const sourceLines = computed(() => chosen.source.value.split(/\r?\n/));

export function Instructions({ now }: { now: Picture }) {
  const scroller = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const box = scroller.current;
    const row = box?.querySelector<HTMLElement>("[aria-current]") ?? box?.querySelector<HTMLElement>(".is-running");
    if (!box || !row) return;
    const isInView = row.offsetTop > box.scrollTop + 48 && row.offsetTop < box.scrollTop + box.clientHeight - 48;
    if (!isInView) box.scrollTop = row.offsetTop - box.clientHeight / 3;
  }, [now]);
  const { code, state } = now;
  const owner = state.frames.find(({ location }) => location)?.function;
  return (
    <section class="scroller machine-code" aria-label="Instructions" tabIndex={0} ref={scroller}>
      <h2>
        Code {owner && <code>{owner}</code>}
        <span>Times run</span>
      </h2>
      {code.map(({ address, text, location: { line }, count }, index) => (
        <>
          {line !== code[index - 1]?.location.line && <SourceLine line={line} />}
          <div class="machine-row" aria-current={address === state.pc ? "step" : undefined}>
            <code class="aside">{address.toString(16)}</code>
            <code>
              {tokensOf(text).map(({ kind, text }) => (kind ? <span class={`token-${kind}`}>{text}</span> : text))}
            </code>
            <span class="aside">{count > 0 && count.toLocaleString("en")}</span>
          </div>
        </>
      ))}
    </section>
  );
}

function SourceLine({ line }: { line: number }) {
  return (
    <button
      type="button"
      class={line === currentLine.value ? "machine-line is-running" : "machine-line"}
      title={`A breakpoint on line ${line}`}
      aria-pressed={breakpoints.value.includes(line)}
      onClick={() => toggleBreakpoint(line)}
    >
      <span>{line}</span>
      <code>{sourceLines.value[line - 1]?.trim()}</code>
    </button>
  );
}
