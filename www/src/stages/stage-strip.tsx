import type { Stage } from "lowerdeck";
import { useEffect, useRef } from "preact/hooks";

interface Props {
  stages: Stage[];
  current: Stage;
  onChoose: (id: string) => void;
}

/** An ARIA tab list in which selection follows focus. */
export function StageStrip({ stages, current, onChoose }: Props) {
  const strip = useRef<HTMLDivElement>(null);
  const index = stages.indexOf(current);
  const tab = (at: number) => strip.current?.querySelectorAll("button")[at];

  // Not scrollIntoView, which would scroll the page too.
  useEffect(() => strip.current?.scrollTo((tab(index)?.offsetLeft ?? 0) - strip.current.clientWidth / 3, 0), [index]);

  function onKeyDown(event: KeyboardEvent) {
    const moves: Record<string, number> = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 };
    const move = moves[event.key];
    if (move === undefined) return;
    event.preventDefault();
    const next = tab((move + stages.length) % stages.length);
    next?.focus();
    next?.click();
  }

  return (
    <div class="strip" role="tablist" aria-label="Stages" ref={strip} onKeyDown={onKeyDown}>
      {stages.map((stage) => (
        <button
          key={stage.id}
          id={`tab-${stage.id}`}
          role="tab"
          aria-selected={stage === current}
          aria-controls="stage"
          tabIndex={stage === current ? 0 : -1}
          onClick={() => onChoose(stage.id)}
        >
          {stage.title}
          <span class="count">{stage.steps.length === 1 ? "1 step" : `${stage.steps.length} steps`}</span>
        </button>
      ))}
    </div>
  );
}
