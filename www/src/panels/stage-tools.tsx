// What can be done with any stage: choose a view, search, copy, pin and download.

import type { CompileOptions, Message, Stage } from "lowerdeck";
import { useState } from "preact/hooks";
import { ANALYSES, ANALYSIS_IDS } from "../analyses/catalogue";
import { Lane } from "../compiler/lane";
import { optionsOf } from "../compiler/options";
import { cached } from "../model/collections";
import { textOf } from "../model/stages";
import { closeCompare } from "../state/comparing";
import { matches, matchesSearch, showNextMatch } from "../state/searching";
import type { ViewId } from "../state/state";
import { chosen, update } from "../state/store";
import { Check, IconButton, Popover, Segments, Select } from "../ui/controls";
import { Icon } from "../ui/icon";
import { save } from "../ui/save";
import { foldAttributes } from "../syntax";
import { viewsOf } from "../views/catalogue";
import { Maximise } from "./maximise";
import { MessageView } from "./messages";

const FILES: { title: string; name: string; options: CompileOptions }[] = [
  { title: "Assembly", name: "module.s", options: { emit: "assembly" } },
  { title: "Object file", name: "module.o", options: { emit: "object" } },
  { title: "WebAssembly module", name: "module.wasm", options: { emit: "wasm", target: "wasm32" } },
];

const hasAttributes = cached(({ lines }: Stage) => lines.some(({ text }) => foldAttributes(text).length > 1));

export function StageTools({ stage, view }: { stage: Stage; view: ViewId }) {
  const choices = Array.from(viewsOf(stage), ([id, [title]]) => [id, title] as const);
  const suited = ANALYSIS_IDS.filter((id) => ANALYSES[id].suits(stage));
  const analyses = suited.map((id): [ViewId, string] => [id, ANALYSES[id].title]);
  const show = (view: ViewId = "own") => {
    closeCompare();
    update({ view, moved: 0 });
  };
  const isPinned = chosen.pinnedStage.value === stage.id;
  return (
    <div class="stage-tools">
      <Segments label="View" value={chosen.compare.value ? undefined : view} choices={choices} onChange={show} />
      {analyses.length > 0 && (
        <Select
          label="Analysis"
          value={analyses.some(([id]) => id === view) ? view : "own"}
          choices={[["own", "Analyses"], ...analyses]}
          onChange={show}
        />
      )}
      {hasAttributes(stage) && (
        <Check isOn={chosen.showsAttributes.value} onChange={(showsAttributes) => update({ showsAttributes })}>
          Attributes
        </Check>
      )}
      <Search stage={stage} />
      <Copy stage={stage} />
      <IconButton
        icon="pin"
        label="Keep this stage beside the others"
        isPressed={isPinned}
        onClick={() => update({ pinnedStage: isPinned ? null : stage.id })}
      />
      <Downloads />
      <Maximise pane="stages" title="the stages" />
    </div>
  );
}

function Search({ stage }: { stage: Stage }) {
  // A view of rewrites leaves out the lines that nothing happened to.
  const elsewhere = matches.value.length === 0 ? stage.lines.filter(matchesSearch).length : 0;
  const tally = elsewhere > 0 ? `0 here, ${elsewhere} in Text` : `${matches.value.length} found`;
  return (
    <div class="search">
      <Icon name="search" />
      <input
        type="search"
        id="search"
        aria-label="Search this stage"
        placeholder="Search"
        value={chosen.search.value}
        onInput={(event) => update({ search: event.currentTarget.value })}
        onKeyDown={({ key, shiftKey }) => key === "Enter" && showNextMatch(shiftKey ? -1 : 1)}
      />
      <output class="aside">{chosen.search.value && tally}</output>
    </div>
  );
}

function Copy({ stage }: { stage: Stage }) {
  const [copied, setCopied] = useState<Stage | undefined>(undefined);
  const copy = () =>
    // Pages that are not served securely have no clipboard.
    Promise.resolve()
      .then(() => navigator.clipboard.writeText(textOf(stage)))
      .then(
        () => setCopied(stage),
        () => save(`${stage.id}.txt`, textOf(stage), "text/plain"),
      );
  return <IconButton icon={copied === stage ? "done" : "copy"} label="Copy this stage" onClick={copy} />;
}

function Downloads() {
  const [errors, setErrors] = useState<Message[]>([]);
  const download = ({ name, options }: (typeof FILES)[number]) => {
    setErrors([]);
    const job = Lane.once("compile", [chosen.source.value, { ...optionsOf(chosen.config.value), ...options }]);
    job.then(({ bytes }) => save(name, bytes as BlobPart), setErrors);
  };
  return (
    <Popover label="Download" icon="download" isQuiet>
      <div class="menu">
        {FILES.map((file) => (
          <button type="button" class="quiet" onClick={() => download(file)}>
            {file.title} <code class="aside">{file.name}</code>
          </button>
        ))}
      </div>
      {errors.map((message) => (
        <MessageView message={message} />
      ))}
    </Popover>
  );
}
