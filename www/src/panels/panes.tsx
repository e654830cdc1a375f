// The four panes in two columns, and the dividers that size them.

import { MemoryPane } from "../machine/memory";
import { MachinePane } from "../machine/pane";
import { isStepping } from "../machine/state";
import {
  PANES,
  MAX_SHARE,
  MIN_SHARE,
  embedding,
  hiddenPanes,
  resize,
  shares,
  type Pane,
  type Part,
} from "../state/layout";
import { chosen } from "../state/store";
import { Dock } from "./dock";
import { Explanation } from "./explanation";
import { SourcePane } from "./source-pane";
import { StagePane } from "./stage-pane";

const KEY_STEP = 4;

const DIVIDERS = {
  left: { label: "Width of the IR", isVertical: true, growKey: "ArrowRight", shrinkKey: "ArrowLeft" },
  dock: { label: "Height of the history and program", isVertical: false, growKey: "ArrowUp", shrinkKey: "ArrowDown" },
  explanation: { label: "Height of the steps", isVertical: false, growKey: "ArrowUp", shrinkKey: "ArrowDown" },
};

function shareOf(part: Part): number {
  // A program's output needs more room than a history does.
  const usual = { left: 36, dock: chosen.dock.value === "run" ? 42 : 26, explanation: 26 };
  return shares.value[part] ?? usual[part];
}

function Divider({ part }: { part: Part }) {
  const { label, isVertical, growKey, shrinkKey } = DIVIDERS[part];
  const drag = ({ currentTarget, pointerId, clientX, clientY }: PointerEvent) => {
    const divider = currentTarget as HTMLElement;
    const room = divider.parentElement?.getBoundingClientRect();
    if (!room || !divider.hasPointerCapture(pointerId)) return;
    resize(part, 100 * (isVertical ? (clientX - room.left) / room.width : (room.bottom - clientY) / room.height));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== growKey && event.key !== shrinkKey) return;
    event.preventDefault();
    resize(part, shareOf(part) + (event.key === growKey ? KEY_STEP : -KEY_STEP));
  };
  return (
    <div
      class="divider"
      role="separator"
      tabIndex={0}
      title="Drag to resize; double-click to reset"
      aria-label={label}
      aria-orientation={isVertical ? "vertical" : "horizontal"}
      aria-valuemin={MIN_SHARE}
      aria-valuemax={MAX_SHARE}
      aria-valuenow={Math.round(shareOf(part))}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={drag}
      onDblClick={() => resize(part)}
      onKeyDown={onKeyDown}
    />
  );
}

export function Panes() {
  const has = (pane: Pane) => (embedding?.panes ?? PANES).includes(pane);
  const shows = (pane: Pane) => !embedding && !hiddenPanes.value.includes(pane);
  const sizes = { "--left": shareOf("left"), "--dock": shareOf("dock"), "--explanation": shareOf("explanation") };
  return (
    <main style={sizes}>
      <div class="column is-left">
        {has("source") && <SourcePane />}
        {shows("source") && shows("dock") && <Divider part="dock" />}
        {has("dock") && <Dock />}
      </div>
      {(shows("source") || shows("dock")) && (shows("stages") || shows("explanation")) && <Divider part="left" />}
      <div class="column is-right">
        {has("stages") && (isStepping.value ? <MachinePane /> : <StagePane />)}
        {shows("stages") && shows("explanation") && <Divider part="explanation" />}
        {has("explanation") && (isStepping.value ? <MemoryPane /> : <Explanation />)}
      </div>
    </main>
  );
}
