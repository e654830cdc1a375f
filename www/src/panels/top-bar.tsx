import { EXAMPLES } from "../examples";
import { LessonMenu } from "../lessons/menu";
import { leaveLesson } from "../lessons/progress";
import logo from "../logo.svg?inline";
import { isStepping, toggleStepping } from "../machine/state";
import { Share } from "../sharing/share";
import { toggleCompare } from "../state/comparing";
import { configure, showScene } from "../state/editing";
import { isNative, trace } from "../state/results";
import { isRunning, manner, obstacle, toggleRun } from "../state/running";
import { chosen } from "../state/store";
import { Select } from "../ui/controls";
import { Icon } from "../ui/icon";
import { ConfigControls } from "./config-controls";
import { Functions } from "./functions";

export function TopBar() {
  return (
    <header class="top-bar">
      <h1>
        <img src={logo} alt="" width={24} height={24} />
        lowerdeck
      </h1>
      <LessonMenu />
      <div class="top-controls">
        <Examples />
        <Functions />
        <ConfigControls config={chosen.config.value} trace={trace.value} onChange={configure} />
      </div>
      <button type="button" class="button" aria-pressed={chosen.compare.value !== null} onClick={toggleCompare}>
        <Icon name="compare" />
        Compare
      </button>
      <Share />
      <StepButton />
      <RunButton />
    </header>
  );
}

function showExample(title: string): void {
  const example = EXAMPLES.find((example) => example.title === title);
  if (!example) return;
  leaveLesson();
  showScene(example.scene);
}

function Examples() {
  const current = EXAMPLES.find(({ scene }) => scene.source === chosen.source.value)?.title ?? "";
  const own = current ? [] : [["", chosen.config.value.language === "c" ? "Your own C" : "Your own IR"] as const];
  return (
    <Select
      label="Example"
      value={current}
      choices={[...own, ...EXAMPLES.map(({ title }) => [title, title] as const)]}
      onChange={showExample}
    />
  );
}

function StepButton() {
  const canStep = isNative.value || isStepping.value;
  return (
    <button
      type="button"
      class="button"
      aria-pressed={isStepping.value}
      aria-disabled={!canStep}
      title={
        canStep ? "Step through the machine code (S)" : "Choose a processor as the target to step through its code"
      }
      onClick={toggleStepping}
    >
      <Icon name="arrow" />
      Step
    </button>
  );
}

function RunButton() {
  const reason = isRunning.value ? undefined : obstacle.value?.text;
  return (
    <button
      type="button"
      class="button is-primary"
      aria-disabled={reason !== undefined}
      title={reason ? `This cannot run: ${reason}` : `Run ${manner.value} (Ctrl+Enter)`}
      onClick={toggleRun}
    >
      <Icon name={isRunning.value ? "stop" : "play"} />
      {isRunning.value ? "Stop" : "Run"}
    </button>
  );
}
