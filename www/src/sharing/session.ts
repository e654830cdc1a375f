// What this tab shows, kept in the tab's own storage so that a reload brings back just that.

import { computed, effect, signal } from "@preact/signals";
import type { Message } from "lowerdeck";
import * as v from "valibot";
import { bookmarkSchema, currentBookmark, interrupted, resumeLesson } from "../lessons/progress";
import { embedding } from "../state/layout";
import { unsaved } from "../state/recent";
import { notice } from "../state/results";
import { checked, name, readState } from "../state/schema";
import { tabStore } from "../state/storage";
import { state } from "../state/store";
import { currentDesk, keepWork, openings, replaceWith, workId } from "../state/work";
import { ownPart } from "./parts";

const DELAY_MS = 500;

const NO_ROOM: Message = {
  id: "limit",
  text: "the browser would not store this input, so closing the page could lose it",
  location: null,
  notes: ["remove large inputs from Recent, or keep this one with Share"],
};

const desk = v.object({ state: v.pipe(v.unknown(), v.transform(readState)), work: v.optional(name) });
const stored = v.object({
  version: v.literal(1),
  desk,
  bookmark: v.optional(bookmarkSchema),
  interrupted: v.optional(desk),
});

/** Embeds share their page's tab, and a saved page may be written over: a checksum ends both kinds of state. */
function key(): string {
  const contents = embedding ? location.hash : (ownPart("state") ?? "");
  return `lowerdeck.tab ${location.pathname}${embedding ? location.search : ""} ${contents.slice(-16)}`;
}

const addressedOpening = signal(-1);
const isSessionSaved = signal(true);

/** Whether the page shows what its address says, untouched. Then a reload needs nothing else. */
const isAsAddressed = computed(() => addressedOpening.value === openings.value && workId.value === undefined);

export function markAsAddressed(): void {
  addressedOpening.value = openings.peek();
  if (embedding) tabStore.remove(key());
}

/** Says whether there was one. */
export function resumeSession(): boolean {
  const session = tabStore.read(key(), (data) => checked(stored, data));
  if (!session) return false;
  replaceWith(session.desk);
  resumeLesson(session.bookmark, session.interrupted);
  return true;
}

function saveSession(): void {
  keepWork();
  if (isAsAddressed.peek()) return;
  const session = { version: 1, desk: currentDesk(), bookmark: currentBookmark(), interrupted: interrupted.peek() };
  isSessionSaved.value = tabStore.write(key(), session);
  // An older session would hide the newer work.
  if (!isSessionSaved.peek()) tabStore.remove(key());
}

export function keepSession(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const flush = () => {
    if (timer === undefined) return;
    clearTimeout(timer);
    timer = undefined;
    saveSession();
  };
  const watched = computed(() => [state.value, currentBookmark()]);
  const atArrival = watched.peek();
  watched.subscribe((now) => {
    if (now === atArrival) return;
    clearTimeout(timer);
    timer = setTimeout(flush, DELAY_MS);
  });
  addEventListener("pagehide", flush);
  // A phone may end a hidden page without another word.
  document.addEventListener("visibilitychange", flush);
  addEventListener("hashchange", flush);

  // A reload must now bring back the session, and not the link that it grew from.
  let wasAsAddressed = false;
  isAsAddressed.subscribe((isStill) => {
    if (wasAsAddressed && !isStill && !embedding) {
      history.replaceState(null, "", location.href.replace(/#.*/, ""));
      saveSession();
    }
    wasAsAddressed = isStill;
  });

  effect(() => {
    const isAtRisk = unsaved.value.length > 0 || (!isSessionSaved.value && workId.value === undefined && !embedding);
    notice.value = isAtRisk ? NO_ROOM : undefined;
  });
  addEventListener("beforeunload", (event) => {
    flush();
    if (unsaved.peek().length > 0) event.preventDefault();
  });
}
