import type { Step } from "lowerdeck";
import { Code, Prose } from "../code";
import { hex, isLit } from "./listing";

/** Each rewrite or decision of a stage, with what it took away and what it made. */
export function Steps({ steps, selected }: { steps: Step[]; selected: number[] }) {
  return (
    <section class="steps" aria-label="Steps" tabIndex={0}>
      <h2 class="pane-title">What happened, and why</h2>
      {steps.length === 0 && <p class="empty">This stage had nothing to do.</p>}
      <ol>
        {steps.map(({ rule, explanation, removed, added }) => (
          <li class={[...removed, ...added].some((line) => isLit(line, selected)) ? "step lit" : "step"}>
            <p>
              <span class="rule">{rule}</span> <Prose text={explanation} />
            </p>
            {removed.map((line) => (
              <del>
                <Code text={line.text} />
              </del>
            ))}
            {added.map((line) => (
              <ins>
                <Code text={line.text} />
                {line.bytes && <span class="bytes">{hex(line.bytes)}</span>}
              </ins>
            ))}
          </li>
        ))}
      </ol>
    </section>
  );
}
