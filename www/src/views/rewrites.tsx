// A stage as rows of what went in and what came out, each with its reasons.

import type { Stage, Step } from "lowerdeck";
import { useMemo, useState } from "preact/hooks";
import { counted } from "../model/collections";
import { distinctSteps, folded, rewritesOf, type Rewrite } from "../model/rewrites";
import { isRefusal } from "../model/stages";
import { rules, stageBefore } from "../state/results";
import { matchesSearch, useSearchable } from "../state/searching";
import { selected } from "../state/selection";
import { showStep, step as current } from "../state/stepping";
import { chosen } from "../state/store";
import { Prose } from "../ui/code";
import { Empty } from "../ui/controls";
import { Icon } from "../ui/icon";
import { LineView } from "../ui/line";
import { VirtualList } from "../ui/virtual-list";
import { Clusters } from "./clusters";
import { Lanes } from "./lanes";

const MAX_GLIMPSED = 6;

interface Props {
  stage: Stage;
  headings: [string, string];
  /** Whether to outline the lines that went in, as one pattern's match. */
  isMatch?: boolean;
}

const linesOf = ({ before, after }: Rewrite) => [...before, ...after];
const isRoutine = ({ steps }: Rewrite) => steps.every(({ routine }) => routine);

export function Rewrites({ stage, headings, isMatch }: Props) {
  const rewrites = useMemo(() => rewritesOf(stage, stageBefore(stage)), [stage]);
  const lines = useMemo(() => rewrites.flatMap(linesOf), [rewrites]);
  useSearchable("view", lines);
  const [opened, setOpened] = useState<ReadonlySet<Rewrite>>(new Set());
  if (rewrites.length === 0) return <Empty>This stage found nothing to change here. Text shows the function.</Empty>;
  const step = current.value;
  const { seeds, lines: family } = selected.value;
  const folds = !chosen.showsRoutine.value && !rewrites.every(isRoutine);
  const isWanted = (rewrite: Rewrite) =>
    opened.has(rewrite) ||
    rewrite.steps.some((own) => own === step) ||
    linesOf(rewrite).some((line) => family.has(line.id) || matchesSearch(line));
  const rows = folded(rewrites, (rewrite) => folds && isRoutine(rewrite) && !isWanted(rewrite));
  const find = (test: (rewrite: Rewrite) => boolean) => rows.findIndex((row) => !Array.isArray(row) && test(row));
  const findAny = (ids: Set<number>) => find((row) => linesOf(row).some(({ id }) => ids.has(id)));
  const seeded = findAny(seeds);
  const focus = step ? find(({ steps }) => steps.includes(step)) : seeded >= 0 ? seeded : findAny(family);
  const header = (
    <div class="column-heads pair">
      <span>{headings[0]}</span>
      <span />
      <span>{headings[1]}</span>
    </div>
  );
  return (
    <VirtualList
      class={`rewrites ${isMatch ? "is-match" : ""}`}
      items={rows}
      itemHeight={60}
      focus={focus}
      header={header}
    >
      {(row) =>
        Array.isArray(row) ? (
          <Fold run={row} onOpen={() => setOpened(new Set([...opened, ...row]))} />
        ) : (
          <RewriteView stage={stage} rewrite={row} />
        )
      }
    </VirtualList>
  );
}

/** Neighbouring rewrites in which nothing was decided, with a glimpse of what they were about. */
function Fold({ run, onOpen }: { run: Rewrite[]; onOpen: () => void }) {
  const glimpse = run.slice(0, MAX_GLIMPSED).flatMap((rewrite) => linesOf(rewrite)[0]?.text ?? []);
  return (
    <button type="button" class="routine-run" aria-expanded={false} onClick={onOpen}>
      <span>{counted(run.flatMap(({ steps }) => steps).length, "routine step")}</span>
      <code>{glimpse.join(" · ")}</code>
    </button>
  );
}

/** Whether its sentence says more than the row itself does. */
function isWorthTelling(step: Step): boolean {
  const rule = rules.value.get(step.rule);
  return !isRefusal(step) && step.rule !== "dead-code" && (rule?.optional || rule?.summary !== step.explanation);
}

function RewriteView({ stage, rewrite }: { stage: Stage; rewrite: Rewrite }) {
  const { steps, after } = rewrite;
  const refusals = steps.filter(isRefusal);
  const reasons = distinctSteps(steps.filter(isWorthTelling));
  const isAhead = current.value && steps[0] && stage.steps.indexOf(steps[0]) > (chosen.step.value ?? 0);
  const isCurrent = current.value && steps.includes(current.value);
  return (
    <article class="rewrite" data-current={isCurrent ? "" : undefined} data-ahead={isAhead ? "" : undefined}>
      {steps.map(({ clusters }) => clusters && <Clusters stage={stage.id} clusters={clusters} />)}
      <BeforeAndAfter stage={stage} rewrite={rewrite} />
      {reasons.map((step) => (
        <Reason step={step} />
      ))}
      {after.map(({ shuffle, defs }) => shuffle && <Lanes shuffle={shuffle} result={defs?.[0]?.name ?? ""} />)}
      {refusals.length > 0 && (
        <details class="why-not" open={refusals.some((step) => step === current.value)}>
          <summary>Why not?</summary>
          {refusals.map(({ explanation }) => (
            <p>
              <Prose text={explanation} />
            </p>
          ))}
        </details>
      )}
    </article>
  );
}

export function BeforeAndAfter({ stage, rewrite: { steps, before, after } }: { stage: Stage; rewrite: Rewrite }) {
  const remover = steps.find(({ removed }) => removed.length > 0);
  return (
    <div class="pair">
      <div class="before">
        {before.map((line) => (
          <LineView line={line} stage={stageBefore(stage)?.id} />
        ))}
        {before.length === 0 && <span class="aside">{after[0]?.cause}</span>}
      </div>
      <Icon name="arrow" />
      <div class="after">
        {after.map((line) => (
          <LineView line={line} stage={stage.id} />
        ))}
        {after.length === 0 && <span class="aside">{remover ? `removed by ${remover.rule}` : "unchanged"}</span>}
      </div>
    </div>
  );
}

export function Reason({ step }: { step: Step }) {
  return (
    <p class="reason" data-current={step === current.value ? "" : undefined}>
      <button type="button" class="rule" title="Go to this step" onClick={() => showStep(step)}>
        {step.rule}
      </button>{" "}
      <Prose text={step.explanation} />
    </p>
  );
}
