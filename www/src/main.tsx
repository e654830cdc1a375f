import { render } from "preact";
import { onKeyDown } from "./keys";
import { LessonPanel } from "./lessons/panel";
import { Dock } from "./panels/dock";
import { Explanation } from "./panels/explanation";
import { SourcePane } from "./panels/source-pane";
import { StagePane } from "./panels/stage-pane";
import { Announcements, Footer, PaneSwitch, ProjectorExit } from "./panels/surroundings";
import { TopBar } from "./panels/top-bar";
import { arrive } from "./sharing/arrival";
import { keepOffline } from "./sharing/offline";
import { isOneFile } from "./sharing/parts";
import { keepDrafts } from "./state/draft";
import { PANES, embedding } from "./state/layout";
import { notice, startCompiling } from "./state/results";
import "./styles/index.css";

const UNSAVED = {
  id: "draft",
  text: "the browser has no room for this draft, so a reload would lose it",
  location: null,
  notes: [],
};

const VIEWS = { source: SourcePane, stages: StagePane, explanation: Explanation, dock: Dock };

function Page() {
  return (
    <>
      {!embedding && <TopBar />}
      <Announcements />
      <LessonPanel />
      <main>
        {(embedding?.panes ?? PANES).map((pane) => {
          const View = VIEWS[pane];
          return <View />;
        })}
      </main>
      <PaneSwitch />
      <Footer />
      <ProjectorExit />
    </>
  );
}

await arrive();
startCompiling();
addEventListener("keydown", onKeyDown);
render(<Page />, document.body);
if (!embedding) keepDrafts((isSaved) => (notice.value = isSaved ? undefined : UNSAVED));
if (!embedding && !isOneFile) void keepOffline();
