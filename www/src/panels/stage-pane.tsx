// The current stage, in the chosen view.

import type { Stage } from "lowerdeck";
import { analysis } from "../analyses/state";
import { AnalysisView } from "../analyses/view";
import { isCompiling, isStale, stage, stages, trace } from "../state/results";
import { selectNext } from "../state/searching";
import { togglePin } from "../state/selection";
import { chosen, update } from "../state/store";
import { Empty, IconButton } from "../ui/controls";
import { viewsOf } from "../views/catalogue";
import { Comparison } from "../views/comparison";
import { Listing } from "../views/listing";
import { StageStrip } from "./stage-strip";
import { StageTools } from "./stage-tools";

/** Up and down walk the lines in any view, and Enter pins. */
function walk(event: KeyboardEvent, { lines }: Stage): void {
  if (!(event.target as Element).matches(".scroller")) return;
  const by = ({ ArrowDown: 1, ArrowUp: -1 } as const)[event.key];
  const selection = chosen.selection.value;
  if (by) selectNext(lines, by);
  else if (event.key === "Enter" && selection) togglePin(selection);
  else return;
  event.preventDefault();
}

export function StagePane() {
  const current = stage.value;
  return (
    <section class="pane stages" aria-label="Stages" aria-busy={isCompiling.value}>
      {current ? <StageView stage={current} /> : <Empty>{reasonForNothing()}</Empty>}
    </section>
  );
}

function reasonForNothing(): string {
  if (!trace.value) return "Loading the compiler…";
  return trace.value.errors.length > 0 ? "Mend the error to see the stages." : "Define a function to see its stages.";
}

function StageView({ stage }: { stage: Stage }) {
  const views = viewsOf(stage);
  const compare = chosen.compare.value;
  const view = analysis.value || views.has(chosen.view.value) ? chosen.view.value : "text";
  const View = analysis.value ? AnalysisView : (views.get(view)?.[1] ?? Listing);
  const pinned = compare ? undefined : stages.value.find(({ id }) => id === chosen.pinnedStage.value);
  return (
    <>
      <StageStrip />
      <StageTools stage={stage} view={view} />
      <Banner />
      <div class="stage-body" data-stale={isStale.value ? "" : undefined}>
        {pinned && (
          <section
            class="stack pinned-stage"
            aria-label={`Pinned: ${pinned.title}`}
            onKeyDown={(event) => walk(event, pinned)}
          >
            <div class="column-heads">
              <span>Pinned: {pinned.title}</span>
              <IconButton icon="close" label="Unpin the stage" onClick={() => update({ pinnedStage: null })} />
            </div>
            <Listing stage={pinned} isPinned />
          </section>
        )}
        <div
          class="stack"
          id="stage"
          role="tabpanel"
          aria-labelledby={`tab-${stage.id}`}
          onKeyDown={(event) => walk(event, stage)}
        >
          {compare ? (
            <Comparison stage={stage} compare={compare} />
          ) : (
            <View key={`${stage.id} ${view} ${trace.value?.function}`} stage={stage} />
          )}
        </div>
      </div>
    </>
  );
}

function Banner() {
  const [title, text] = isStale.value
    ? ["Stale", `This is the last version of @${trace.value?.function} that compiled.`]
    : ["Stopped", `Compilation got as far as ${stages.value.at(-1)?.title}.`];
  if (!isStale.value && trace.value?.errors.length === 0) return null;
  return (
    <p class="banner">
      <strong>{title}</strong> {text}
    </p>
  );
}
