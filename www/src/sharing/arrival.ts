// What the page opens with: a link, this tab's session, a saved page's state, the newest work, or else an example.

import { batch } from "@preact/signals";
import { EXAMPLES } from "../examples";
import { findLesson, offerLessons } from "../lessons/catalogue";
import { leaveLesson, resumeLesson, startLesson } from "../lessons/progress";
import { embedding } from "../state/layout";
import { announceFailure, announcement } from "../state/notices";
import { migrateDraft, recentWork } from "../state/recent";
import { stateOf } from "../state/state";
import { place, replaceWith } from "../state/work";
import { MAX_LINK_BYTES, decodeShared, isLink, type Received } from "./link";
import { ownPart } from "./parts";
import { markAsAddressed, resumeSession } from "./session";

/** The compiler's own limit. */
const MAX_SAVED_BYTES = 256 << 20;

function show({ state, bookmark, otherRelease }: Received): void {
  leaveLesson();
  resumeLesson(bookmark, replaceWith({ state }));
  if (otherRelease) {
    announcement.value = { text: `This was made with lowerdeck ${otherRelease}, whose steps may have differed.` };
  }
}

function showNewestWork(): void {
  const newest = embedding ? undefined : recentWork().find((work) => work.place === undefined);
  replaceWith({ state: newest?.state ?? stateOf(EXAMPLES[0]?.scene ?? {}), work: newest?.id });
}

async function openFragment(fragment: string): Promise<void> {
  const received = isLink(fragment) ? await decodeShared(fragment, MAX_LINK_BYTES) : undefined;
  const lesson = fragment.startsWith("lesson=") ? findLesson(fragment.slice("lesson=".length)) : undefined;
  batch(() => {
    if (received) show(received);
    else if (lesson) startLesson(lesson);
    else if (fragment) throw new Error("it names nothing that this page has");
    else showNewestWork();
    markAsAddressed();
  });
}

/** Shows what the address says, afresh. */
export async function followAddress(): Promise<void> {
  if (!location.hash && !embedding) return;
  await openFragment(location.hash.slice(1)).catch((error: unknown) =>
    announceFailure("The link was not opened", error),
  );
}

async function readSavedPage(): Promise<Received | undefined> {
  const text = ownPart("state");
  try {
    return text ? await decodeShared(text, MAX_SAVED_BYTES) : undefined;
  } catch (error) {
    announceFailure("The saved state was not opened", error);
    return undefined;
  }
}

export async function arrive(): Promise<void> {
  if (embedding) place.value = "an embed";
  else migrateDraft();
  const saved = await readSavedPage();
  offerLessons(saved?.lessons ?? []);
  const isResumed = resumeSession();
  if (!isResumed) showNewestWork();
  if (!isResumed && saved) show(saved);
  // An embed keeps its fragment after an edit, so there the session is the later of the two.
  if (!(embedding && isResumed)) await followAddress();
}
