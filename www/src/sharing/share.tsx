// The ways to hand the current state to someone else.

import { useState } from "preact/hooks";
import { announceFailure } from "../state/notices";
import { state } from "../state/store";
import { Check, Popover } from "../ui/controls";
import { save } from "../ui/save";
import { MAX_LINK_BYTES, MAX_LINK_LENGTH, encodeState } from "./link";
import { oneFile } from "./one-file";
import { gatherParts } from "./parts";

const saveAsHtml = () =>
  encodeState(state.value)
    .then(gatherParts)
    .then(
      (parts) => save("lowerdeck.html", oneFile(parts), "text/html"),
      (error: unknown) => announceFailure("The page was not saved", error),
    );

export function Share() {
  const [fragment, setFragment] = useState<string | undefined>(undefined);
  const [isEditable, setEditable] = useState(false);
  const prepare = async () => {
    setFragment(undefined);
    const text = await encodeState(state.value);
    const fits = text.length <= MAX_LINK_LENGTH && new Blob([JSON.stringify(state.value)]).size < MAX_LINK_BYTES / 2;
    setFragment(fits ? text : "");
  };
  const page = location.href.replace(/[?#].*/, "");
  const frame = `${page}?embed=source,stages,explanation${isEditable ? "&amp;editable" : ""}#${fragment}`;
  return (
    <Popover label="Share" icon="share" onOpen={prepare}>
      <div class="share">
        {fragment === "" && <p>This input is too large for a link. Save it as a file instead.</p>}
        {fragment && (
          <>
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
        <button type="button" class="button" onClick={saveAsHtml}>
          Save as HTML
        </button>
        <p class="aside">One file with the compiler, the lessons and this state. It needs no network.</p>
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
