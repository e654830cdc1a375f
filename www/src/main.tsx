import { render } from "preact";
import { onKeyDown } from "./keys";
import { LessonPanel } from "./lessons/panel";
import { Panes } from "./panels/panes";
import { Announcements, Footer, PaneSwitch, ProjectorExit } from "./panels/surroundings";
import { TopBar } from "./panels/top-bar";
import { arrive, followAddress } from "./sharing/arrival";
import { keepOffline } from "./sharing/offline";
import { isOneFile } from "./sharing/parts";
import { keepSession } from "./sharing/session";
import { embedding } from "./state/layout";
import { startCompiling } from "./state/results";
import "./styles/index.css";

function Page() {
  return (
    <>
      {!embedding && <TopBar />}
      <Announcements />
      <LessonPanel />
      <Panes />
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
keepSession();
addEventListener("hashchange", followAddress);
if (!embedding && !isOneFile) void keepOffline();
