// The list of inputs that the user has worked on.

import { useState } from "preact/hooks";
import { leaveLesson } from "../lessons/progress";
import { counted } from "../model/collections";
import { announcement } from "../state/notices";
import { recentWork, removeWork, writeWork, type Work } from "../state/recent";
import { isSameText, keepWork, place, replaceWith, typedIn, workId } from "../state/work";
import { IconButton, Popover, closePopover } from "../ui/controls";

const MAX_NAMES = 3;

/** The functions that it defines, or else how it starts. */
function titleOf({ state: { source } }: Work): string {
  const names = Array.from(source.matchAll(/^[ \t]*define [^@\n]{0,200}(@[^(\n]{1,60})/gm), (match) => match[1]);
  const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : "";
  return names.slice(0, MAX_NAMES).join(", ") + more || source.trim().slice(0, 60) || "An empty input";
}

function detailsOf({ id, state, time, place }: Work): string {
  const [, other] = typedIn(state);
  const details = [
    new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
    counted(state.source.trimEnd().split("\n").length, "line"),
    other && "with an input B",
    place && `from ${place}`,
    id === workId.value && "open now",
  ];
  return details.filter(Boolean).join(" · ");
}

function open(work: Work): void {
  closePopover();
  if (work.place !== place.value) leaveLesson();
  replaceWith({ state: work.state, work: work.id });
}

const isCopy = (a: Work, b: Work) => isSameText(typedIn(a.state), typedIn(b.state));

export function Recent() {
  const [all, setAll] = useState<Work[]>([]);
  const refresh = () => {
    keepWork();
    setAll(recentWork());
  };
  const remove = (work: Work) => {
    for (const { id } of all.filter((other) => isCopy(other, work))) {
      if (id === workId.value) workId.value = undefined;
      removeWork(id);
    }
    const run = () => {
      writeWork(work);
      announcement.value = undefined;
    };
    announcement.value = { text: `Removed \`${titleOf(work)}\` from Recent.`, action: { title: "Undo", run } };
    refresh();
  };
  const distinct = all.filter((work) => all.find((other) => isCopy(other, work)) === work);
  return (
    <Popover label="Recent" icon="clock" onOpen={refresh}>
      <ul class="choice-list">
        {distinct.map((work) => (
          <li>
            <button type="button" onClick={() => open(work)}>
              <code>{titleOf(work)}</code>
              <span class="aside">{detailsOf(work)}</span>
            </button>
            <IconButton icon="close" label={`Remove ${titleOf(work)}`} onClick={() => remove(work)} />
          </li>
        ))}
      </ul>
      <p class="aside">Whatever you type stays in this browser until you remove it.</p>
    </Popover>
  );
}
