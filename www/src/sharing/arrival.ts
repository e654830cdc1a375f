// What the page opens with: a link, a lesson, a saved page's own state, the draft, or else the first example.

import { EXAMPLES } from "../examples";
import { LESSONS } from "../lessons/catalogue";
import { leaveLesson, startLesson } from "../lessons/progress";
import { borrow, loadDraft } from "../state/draft";
import { showScene } from "../state/editing";
import { embedding } from "../state/layout";
import { announceFailure, announcement } from "../state/notices";
import { MAX_LINK_BYTES, decodeState, isLink } from "./link";
import { ownPart } from "./parts";

/** The compiler's own limit. */
const MAX_SAVED_BYTES = 256 << 20;

async function open(text: string, limit: number): Promise<void> {
  const { state, otherRelease } = await decodeState(text, limit);
  leaveLesson();
  borrow(state);
  if (otherRelease)
    announcement.value = { text: `This was made with lowerdeck ${otherRelease}, whose steps may have differed.` };
}

async function followFragment(): Promise<void> {
  const fragment = location.hash.slice(1);
  if (isLink(fragment)) return open(fragment, MAX_LINK_BYTES);
  if (!fragment) return;
  const lesson = LESSONS.find(({ id }) => fragment === `lesson=${id}`);
  if (!lesson) throw new Error("it names nothing that this page has");
  startLesson(lesson);
}

export async function arrive(): Promise<void> {
  const follow = () => followFragment().catch((error: unknown) => announceFailure("The link was not opened", error));
  showScene((embedding ? undefined : loadDraft()) ?? EXAMPLES[0]?.scene ?? {});
  const saved = ownPart("state");
  if (saved)
    await open(saved, MAX_SAVED_BYTES).catch((error: unknown) =>
      announceFailure("The saved state was not opened", error),
    );
  addEventListener("hashchange", follow);
  await follow();
}
