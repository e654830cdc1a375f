// The editors, with the ways to get a file into each.

import { useRef } from "preact/hooks";
import { Editor } from "../editor/editor";
import { SourceEditor } from "../editor/source-editor";
import { Original } from "../gallery/original";
import { editOtherSource } from "../state/comparing";
import type { Side } from "../state/editing";
import { isReadOnly } from "../state/layout";
import { openFile } from "../state/opening";
import { otherTrace } from "../state/results";
import { chosen } from "../state/store";
import { openings } from "../state/work";
import { IconButton } from "../ui/controls";
import { Messages } from "./messages";
import { Recent } from "./recent";

const PICKERS = {
  A: { id: "source-file", label: "Open a file" },
  B: { id: "other-file", label: "Open a file as input B" },
};

function onDrop(event: DragEvent): void {
  if (!event.dataTransfer?.files.length || isReadOnly) return;
  event.preventDefault();
  event.stopPropagation();
  void openFile(event.dataTransfer.files[0], (event.target as Element).closest(".other-source") ? "B" : "A");
}

function FilePicker({ side }: { side: Side }) {
  const picker = useRef<HTMLInputElement>(null);
  if (isReadOnly) return null;
  return (
    <>
      <IconButton icon="open" label={PICKERS[side].label} onClick={() => picker.current?.click()} />
      <input
        type="file"
        id={PICKERS[side].id}
        hidden
        ref={picker}
        onChange={({ currentTarget: input }) => openFile(input.files?.[0], side).then(() => (input.value = ""))}
      />
    </>
  );
}

export function SourcePane() {
  const other = chosen.compare.value?.source ?? null;
  return (
    <section
      class="pane source"
      aria-label="Source"
      onDropCapture={onDrop}
      onDragOver={(event) => event.preventDefault()}
    >
      <div class="pane-head">
        <h2>LLVM IR</h2>
        <span class="aside">{isReadOnly ? "" : "Edit, paste or drop. It stays on this page."}</span>
        {!isReadOnly && <Recent />}
        <FilePicker side="A" />
      </div>
      <Original />
      <SourceEditor />
      <Messages />
      {other !== null && (
        <div class="other-source">
          <div class="pane-head">
            <h2>Input B</h2>
            <span class="aside" />
            <FilePicker side="B" />
          </div>
          <Editor key={openings.value} side="B" text={other} verdict={otherTrace.value} onEdit={editOtherSource} />
        </div>
      )}
    </section>
  );
}
