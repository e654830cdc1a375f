import type { Trace } from "lowerdeck";
import { useState } from "preact/hooks";
import { Listing, type Selection } from "./listing";
import { StageStrip } from "./stage-strip";
import { Steps } from "./steps";

interface Props extends Selection {
  trace: Trace | undefined;
  isStale: boolean;
}

export function StagePane({ trace, isStale, selected, onSelect }: Props) {
  const [chosen, setChosen] = useState("instruction-select");
  const stages = trace?.stages ?? [];
  const stage = stages.find(({ id }) => id === chosen) ?? stages.at(-1);
  // A stale result's line numbers are those of an older text.
  const lit = isStale ? [] : selected;
  return (
    <section class="pane result" aria-label="Result">
      {stage ? (
        <>
          <StageStrip stages={stages} current={stage} onChoose={setChosen} />
          {isStale && <p class="stale">Stale: this is the last version that compiled.</p>}
          <div key={stage.id} id="stage" class="stage" role="tabpanel" aria-labelledby={`tab-${stage.id}`}>
            <Listing lines={stage.lines} selected={lit} onSelect={isStale ? () => {} : onSelect} />
            <Steps steps={stage.steps} selected={lit} />
          </div>
        </>
      ) : (
        <p class="empty">{trace ? "Define a function to see its stages." : "Loading the compiler…"}</p>
      )}
    </section>
  );
}
