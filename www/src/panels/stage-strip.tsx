// The stages as stops on a line. Only the current group is open, and in that a stage that changed nothing shrinks.

import type { Stage } from "lowerdeck";
import { useLayoutEffect, useRef } from "preact/hooks";
import { counted, groupBy } from "../model/collections";
import { changesOf, groupOf } from "../model/stages";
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
  const hadFocus = strip.current?.contains(document.activeElement);
  useLayoutEffect(() => {
    if (hadFocus) strip.current?.querySelector<HTMLElement>("[aria-selected=true]")?.focus();
    bringIntoView(strip.current, "[aria-selected=true]");
  }, [stage.value?.id, stages.value.length]);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key in KEYS) event.preventDefault();
    KEYS[event.key]?.();
  };
  const stops = Array.from(groupBy(stages.value, ({ id }) => groupOf(id))).flatMap(([title, members]) => {
    const isOpen = members.length === 1 || members.some((member) => member === stage.value);
    return isOpen ? (
      members.map((member) => <StageStop key={member.id} own={member} />)
    ) : (
      <GroupStop key={title} {...{ title, members }} />
    );
  });
  return (
    <div class="stage-strip" role="tablist" aria-label="Stages" ref={strip} onKeyDown={onKeyDown}>
      {stops}
    </div>
  );
}

function StageStop({ own }: { own: Stage }) {
  const count = changesOf(own).length;
  const isFirst = own === stages.value[0];
  const isSelected = own === stage.value;
  const label = isFirst ? own.title : `${own.title}, ${count > 0 ? counted(count, "change") : "no changes"}`;
  return (
    <button
      type="button"
      role="tab"
      id={`tab-${own.id}`}
      title={label}
      aria-label={label}
      aria-selected={isSelected}
      aria-controls="stage"
      tabIndex={isSelected ? 0 : -1}
      data-idle={!isFirst && count === 0 ? "" : undefined}
      onClick={() => showStage(own.id)}
    >
      <span class="stop" data-count={isFirst ? groupOf(own.id) : count || ""} />
      <span class="stop-title">{own.title}</span>
    </button>
  );
}

function GroupStop({ title, members }: { title: string; members: Stage[] }) {
  const label = `${title}: open its ${counted(members.length, "stage")}`;
  const first = members.find((member) => member === stages.value[0] || changesOf(member).length > 0) ?? members[0];
  return (
    <button
      type="button"
      role="tab"
      class="is-group"
      title={label}
      aria-label={label}
      aria-selected={false}
      tabIndex={-1}
      onClick={() => showStage(first?.id ?? "")}
    >
      <span class="stop" data-count="•••" />
      <span class="stop-title">{title}</span>
    </button>
  );
}
