// The editor, with the ways to get a file into it.

import { useRef } from "preact/hooks";
import { Editor } from "../editor/editor";
import { SourceEditor } from "../editor/source-editor";
import { Original } from "../gallery/original";
import { isReadOnly } from "../state/layout";
import { openFile } from "../state/opening";
import { otherTrace } from "../state/results";
import { chosen, update } from "../state/store";
import { IconButton } from "../ui/controls";
import { Messages } from "./messages";

function onDrop(event: DragEvent): void {
  if (!event.dataTransfer?.files.length || isReadOnly) return;
  event.preventDefault();
  event.stopPropagation();
  void openFile(event.dataTransfer.files[0]);
}

export function SourcePane() {
  const picker = useRef<HTMLInputElement>(null);
  const compare = chosen.compare.value;
  return (
    <section
      class="pane source"
      aria-label="Source"
      onDropCapture={onDrop}
      onDragOver={(event) => event.preventDefault()}
    >
      <div class="pane-head">
        <h2>LLVM IR</h2>
        <span class="aside">{isReadOnly ? "" : "Edit, paste or drop. It never leaves this page."}</span>
        {!isReadOnly && <IconButton icon="open" label="Open a file" onClick={() => picker.current?.click()} />}
        <input
          type="file"
          id="source-file"
          hidden
          ref={picker}
          onChange={({ currentTarget: input }) => openFile(input.files?.[0]).then(() => (input.value = ""))}
        />
      </div>
      <Original />
      <SourceEditor />
      <Messages />
      {compare?.source != null && (
        <>
          <div class="pane-head">
            <h2>Input B</h2>
          </div>
          <Editor
            label="Input B"
            text={compare.source}
            verdict={otherTrace.value}
            onEdit={(source) => update({ compare: { ...compare, source } })}
          />
        </>
      )}
    </section>
  );
}
