// The stages as stops on a line. One that changed nothing shrinks to its stop.

import { useLayoutEffect, useRef } from "preact/hooks";
import { counted } from "../model/collections";
import { isStageOfC } from "../model/language";
import { changesOf } from "../model/stages";
import { stage, stages } from "../state/results";
import { moveStage, showStage } from "../state/stepping";
import { bringIntoView } from "../ui/reveal";

const KEYS: Record<string, () => void> = {
  ArrowLeft: () => moveStage(-1),
  ArrowRight: () => moveStage(1),
  Home: () => showStage(stages.value[0]?.id ?? ""),
  End: () => showStage(stages.value.at(-1)?.id ?? ""),
};

export function StageStrip() {
  const strip = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const tab = strip.current?.querySelector<HTMLElement>("[aria-selected=true]");
    if (strip.current?.contains(document.activeElement)) tab?.focus();
    bringIntoView(strip.current, "[aria-selected=true]");
  }, [stage.value?.id]);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key in KEYS) event.preventDefault();
    KEYS[event.key]?.();
  };
  return (
    <div class="stage-strip" role="tablist" aria-label="Stages" ref={strip} onKeyDown={onKeyDown}>
      {stages.value.map((each, index) => {
        const count = changesOf(each).length;
        const isSelected = each === stage.value;
        const label =
          index === 0 ? each.title : `${each.title}, ${count > 0 ? counted(count, "change") : "no changes"}`;
        return (
          <button
            type="button"
            role="tab"
            key={each.id}
            id={`tab-${each.id}`}
            title={label}
            aria-label={label}
            aria-selected={isSelected}
            aria-controls="stage"
            tabIndex={isSelected ? 0 : -1}
            data-idle={index > 0 && count === 0 ? "" : undefined}
            onClick={() => showStage(each.id)}
          >
            <span class="stop" data-count={index === 0 ? (isStageOfC(each.id) ? "C" : "IR") : count || ""} />
            <span class="stop-title">{each.title}</span>
          </button>
        );
      })}
    </div>
  );
}
