// Holds what the user has chosen, and lays out the panes.

import { useState } from "preact/hooks";
import { useTrace } from "./compiler/use-trace";
import { Editor } from "./editor/editor";
import example from "./example.ll?raw";
import { Messages } from "./messages";
import { Runner } from "./runner";
import { StagePane } from "./stages/stage-pane";
import { TopBar, type Settings } from "./top-bar";

export function App() {
  const [source, setSource] = useState(example);
  const [settings, setSettings] = useState<Settings>({ optLevel: 2 });
  const [selected, setSelected] = useState<number[]>([]);
  const { latest, shown } = useTrace(source, settings);
  return (
    <>
      <TopBar settings={settings} trace={shown} onChange={setSettings} />
      <main>
        <section class="pane source" aria-label="Source">
          <h2 class="pane-title">LLVM IR</h2>
          <Editor initialText={example} verdict={latest} lit={selected} onEdit={setSource} onSelect={setSelected} />
          <Messages verdict={latest} />
          <Runner source={source} optLevel={settings.optLevel} />
        </section>
        <StagePane trace={shown} isStale={shown !== latest} selected={selected} onSelect={setSelected} />
      </main>
    </>
  );
}
