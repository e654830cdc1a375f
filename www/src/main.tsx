import { render } from "preact";
import { EXAMPLES } from "./examples";
import { onKeyDown } from "./keys";
import { Dock } from "./panels/dock";
import { Explanation } from "./panels/explanation";
import { SourcePane } from "./panels/source-pane";
import { StagePane } from "./panels/stage-pane";
import { TopBar } from "./panels/top-bar";
import { keepDrafts, loadDraft } from "./state/draft";
import { showScene } from "./state/editing";
import { notice, startCompiling } from "./state/results";
import "./styles/index.css";

const UNSAVED = {
  id: "draft",
  text: "the browser has no room for this draft, so a reload would lose it",
  location: null,
  notes: [],
};

showScene(loadDraft() ?? EXAMPLES[0]?.scene ?? {});
startCompiling();
keepDrafts((isSaved) => (notice.value = isSaved ? undefined : UNSAVED));
addEventListener("keydown", onKeyDown);

render(
  <>
    <TopBar />
    <main>
      <SourcePane />
      <StagePane />
      <Explanation />
      <Dock />
    </main>
    <footer>
      <a href="./licences.txt">Licences</a>
    </footer>
  </>,
  document.body,
);
