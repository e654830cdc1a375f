// The editors, with the ways to get a file into each.

import { useRef } from "preact/hooks";
import { Editor } from "../editor/editor";
import { SourceEditor } from "../editor/source-editor";
import { EXAMPLES } from "../examples";
import { Original } from "../gallery/original";
import { leaveLesson } from "../lessons/progress";
import { LANGUAGE_NAMES, recognise, type Language } from "../model/language";
import { editOtherSource } from "../state/comparing";
import { configure, showScene, type Side } from "../state/editing";
import { isReadOnly } from "../state/layout";
import { openFile } from "../state/opening";
import { otherLanguage, otherTrace } from "../state/results";
import { chosen } from "../state/store";
import { openings } from "../state/work";
import { IconButton, Segments } from "../ui/controls";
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

const LANGUAGES = (["c", "llvm"] as const).map((language) => [language, LANGUAGE_NAMES[language]] as const);

/** Text that is plainly in the other language makes way for an example, and can be had back. */
function chooseLanguage(language: Language): void {
  if (language === chosen.config.value.language) return;
  const example = EXAMPLES.find(({ scene }) => (scene.config?.language ?? "llvm") === language);
  if (!example || (recognise(chosen.source.value) ?? language) === language) return configure({ language });
  leaveLesson();
  showScene(example.scene);
}

export function SourcePane() {
  const { language } = chosen.config.value;
  const other = chosen.compare.value?.source ?? null;
  return (
    <section
      class="pane source"
      aria-label="Source"
      onDropCapture={onDrop}
      onDragOver={(event) => event.preventDefault()}
    >
      <div class="pane-head">
        {isReadOnly ? (
          <h2>{LANGUAGE_NAMES[language]}</h2>
        ) : (
          <Segments label="Language" value={language} choices={LANGUAGES} onChange={chooseLanguage} />
        )}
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
          <Editor
            key={openings.value}
            side="B"
            text={other}
            language={otherLanguage.value}
            verdict={otherTrace.value}
            onEdit={editOtherSource}
          />
        </div>
      )}
    </section>
  );
}
