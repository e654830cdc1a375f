// The ways to hand the current state to someone else.

import { useState } from "preact/hooks";
import { ownLessons } from "../lessons/catalogue";
import { currentBookmark, lesson } from "../lessons/progress";
import { announceFailure } from "../state/notices";
import { state } from "../state/store";
import { Check, Popover } from "../ui/controls";
import { save } from "../ui/save";
import { MAX_LINK_BYTES, MAX_LINK_LENGTH, bytesOf, encodeShared, type Shared } from "./link";
import { oneFile } from "./one-file";
import { gatherParts } from "./parts";

/** Whether the page's address means nothing on another computer. */
const IS_LOCAL = location.protocol === "file:" || /^(localhost|127(\.\d+){3}|\[::1\])$/.test(location.hostname);

function sharedNow(withLesson: boolean): Shared {
  const bookmark = withLesson ? currentBookmark() : undefined;
  // Whoever gets it makes a prediction of their own.
  return { state: state.value, bookmark: bookmark && { ...bookmark, prediction: undefined } };
}

const saveAsHtml = (shared: Shared) =>
  encodeShared({ ...shared, lessons: ownLessons.value })
    .then(gatherParts)
    .then(
      (parts) => save("lowerdeck.html", oneFile(parts), "text/html"),
      (error: unknown) => announceFailure("The page was not saved", error),
    );

export function Share() {
  const [fragment, setFragment] = useState<string | undefined>(undefined);
  const [isEditable, setEditable] = useState(false);
  const [hasLesson, setHasLesson] = useState(true);
  const prepare = async (withLesson: boolean) => {
    setFragment(undefined);
    setHasLesson(withLesson);
    const shared = sharedNow(withLesson);
    const text = await encodeShared(shared);
    const fits = text.length <= MAX_LINK_LENGTH && bytesOf(shared).length < MAX_LINK_BYTES / 2;
    setFragment(fits ? text : "");
  };
  const page = location.href.replace(/[?#].*/, "");
  const frame = `${page}?embed=source,stages,explanation${isEditable ? "&amp;editable" : ""}#${fragment}`;
  return (
    <Popover label="Share" icon="share" onOpen={() => prepare(hasLesson)}>
      <div class="share">
        {lesson.value && (
          <Check isOn={hasLesson} onChange={prepare}>
            With the lesson, at this page
          </Check>
        )}
        {fragment === "" && <p>This is too large for a link. Save it as a file instead.</p>}
        {fragment && (
          <>
            {IS_LOCAL && (
              <p class="caution">
                This page is on your own computer, so nobody else can open a link to it. Save it as HTML, and send that.
              </p>
            )}
            <Copyable label="Link" text={`${page}#${fragment}`} />
            <Copyable
              label="Embed"
              text={`<iframe src="${frame}" title="lowerdeck" loading="lazy" width="100%" height="640"></iframe>`}
            />
            <Check isOn={isEditable} onChange={setEditable}>
              Readers can edit the embedded IR
            </Check>
          </>
        )}
        <button type="button" class="button" onClick={() => saveAsHtml(sharedNow(hasLesson))}>
          Save as HTML
        </button>
        <p class="aside">One file with the compiler, every lesson in the list and this state. It needs no network.</p>
      </div>
    </Popover>
  );
}

function Copyable({ label, text }: { label: string; text: string }) {
  const [copied, setCopied] = useState("");
  // Without a clipboard, the field can still be copied by hand.
  const copy = () =>
    navigator.clipboard?.writeText(text).then(
      () => setCopied(text),
      () => setCopied(""),
    );
  return (
    <div class="field">
      <label>
        {label}
        <input readOnly value={text} onFocus={({ currentTarget }) => currentTarget.select()} />
      </label>
      <button type="button" class="button" onClick={copy}>
        {copied === text ? "Copied" : "Copy"}
        <span class="unseen"> {label}</span>
      </button>
    </div>
  );
}
