// The stepping controls, and the reasons for the current step or for what is selected.

import type { Stage, Step } from "lowerdeck";
import { analysis, move, story } from "../analyses/state";
import { counted } from "../model/collections";
import { distinctSteps, rewriteOf } from "../model/rewrites";
import { configure, withRule } from "../state/editing";
import { rules, stage, stageBefore, stages } from "../state/results";
import { isAboutSelection, isPlaying, progress, seek, showStage, step, total, withoutRoutine } from "../state/stepping";
import { chosen, update } from "../state/store";
import { Prose } from "../ui/code";
import { Check, IconButton } from "../ui/controls";
import { purposeOf } from "../views/catalogue";
import { Holders } from "../views/holders";
import { BeforeAndAfter, Reason } from "../views/rewrites";

/** A block or a busy value can touch any number of steps; the controls reach the rest. */
const MAX_REASONS = 30;

export function Explanation() {
  return (
    <section class="pane explanation" aria-label="Explanation">
      <Controls />
      <div class="scroller prose" aria-live="polite" tabIndex={0}>
        {stage.value && <Words stage={stage.value} />}
      </div>
    </section>
  );
}

function Words({ stage }: { stage: Stage }) {
  if (!analysis.value) return step.value ? <StepView stage={stage} step={step.value} /> : <Overview stage={stage} />;
  return (
    <p class="lead">
      <strong>{analysis.value.title}.</strong> <Prose text={move.value?.sentence ?? story.value?.summary ?? ""} />
    </p>
  );
}

function play(): void {
  isPlaying.value = !isPlaying.value;
  if (isPlaying.value) seek((progress.value % total.value) + 1);
}

function Controls() {
  const taken = progress.value;
  const count = total.value;
  return (
    <div class="pane-head stepper">
      <h2>Steps</h2>
      <IconButton icon="rewind" label="Rewind" disabled={taken === 0} onClick={() => seek(0)} />
      <IconButton icon="back" label="Previous step" disabled={taken === 0} onClick={() => seek(taken - 1)} />
      <IconButton
        icon={isPlaying.value ? "pause" : "play"}
        label={isPlaying.value ? "Pause" : "Play"}
        disabled={count === 0}
        onClick={play}
      />
      <IconButton icon="forward" label="Next step" disabled={taken === count} onClick={() => seek(taken + 1)} />
      <input
        type="range"
        aria-label="Step"
        min={0}
        max={count}
        value={taken}
        disabled={count === 0}
        onInput={(event) => seek(event.currentTarget.valueAsNumber)}
      />
      <span class="aside count">{taken > 0 ? `${taken} of ${count}` : counted(count, "step")}</span>
      <Check isOn={chosen.stepsOnlySelection.value} onChange={(stepsOnlySelection) => update({ stepsOnlySelection })}>
        Only the selection
      </Check>
      <Check isOn={chosen.showsRoutine.value} onChange={(showsRoutine) => update({ showsRoutine })}>
        Routine too
      </Check>
    </div>
  );
}

function Overview({ stage }: { stage: Stage }) {
  const steps = distinctSteps(withoutRoutine(stage.steps.filter(isAboutSelection)));
  const spill = steps.flatMap(({ added }) => added).find(({ cause }) => cause === "spill");
  return (
    <>
      <p class="lead">
        <strong>{stage.title}.</strong> <Prose text={purposeOf(stage)} />
      </p>
      <NextStep stage={stage} />
      {steps.slice(0, MAX_REASONS).map((step) => (
        <Reason step={step} />
      ))}
      {steps.length > MAX_REASONS && (
        <p class="aside">Step through the selection for {steps.length - MAX_REASONS} more.</p>
      )}
      {spill && <Holders stage={stage} line={spill} />}
    </>
  );
}

/** The one thing to do next: from the result back to the start, and from there on through each stage's steps. */
function NextStep({ stage }: { stage: Stage }) {
  const [first = stage] = stages.value;
  const following = stages.value[stages.value.indexOf(stage) + 1];
  const [title, onClick] = !following
    ? ["See how it got here", () => showStage(first.id)]
    : total.value > 0
      ? ["Step through this stage", () => seek(1)]
      : [`On to ${following.title}`, () => showStage(following.id)];
  return (
    <p class="next-step">
      <button type="button" class="button" onClick={onClick}>
        {title}
      </button>
      <span class="aside">
        <kbd>,</kbd> and <kbd>.</kbd> step; <kbd>[</kbd> and <kbd>]</kbd> change stage.
      </span>
    </p>
  );
}

function StepView({ stage, step }: { stage: Stage; step: Step }) {
  const rule = rules.value.get(step.rule);
  const spill = step.added.find(({ cause }) => cause === "spill");
  // A step that only gives a reason shares its lines with the one that acts on it.
  const isBare = step.added.length + step.removed.length === 0;
  const steps = isBare ? stage.steps.filter(({ at }) => at === step.at) : [step];
  return (
    <>
      <p class="lead">
        <code class="rule">{step.rule}</code> <Prose text={step.explanation} />
      </p>
      <BeforeAndAfter stage={stage} rewrite={rewriteOf(steps, stageBefore(stage))} />
      {spill && <Holders stage={stage} line={spill} />}
      <p class="aside">
        {rule && rule.summary !== step.explanation && <Prose text={`The rule: ${rule.summary} `} />}
        {rule?.optional && (
          <button type="button" class="link" onClick={() => configure(withRule(chosen.config.value, rule.id, false))}>
            Switch this rule off
          </button>
        )}
      </p>
    </>
  );
}
