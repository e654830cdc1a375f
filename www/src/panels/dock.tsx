// Below the editor: the selection's history, or the running program.

import { describeAnchor } from "../model/anchor";
import { unpin } from "../state/selection";
import { chosen, update } from "../state/store";
import { Segments } from "../ui/controls";
import { Icon } from "../ui/icon";
import { History } from "./history";
import { Maximise } from "./maximise";
import { RunPanel } from "./run-panel";

const PANELS = [
  ["history", "History"],
  ["run", "Program"],
] as const;

export function Dock() {
  return (
    <section class="pane dock" aria-label="History and program" data-panel={chosen.dock.value}>
      <div class="pane-head">
        <Segments label="Panel" value={chosen.dock.value} choices={PANELS} onChange={(dock) => update({ dock })} />
        <Pins />
        <Maximise pane="dock" title="this panel" />
      </div>
      {chosen.dock.value === "run" ? <RunPanel /> : <History />}
    </section>
  );
}

function Pins() {
  return (
    <ul class="pins" aria-label="Pins">
      {chosen.pins.value.map(
        (pin, index) =>
          pin && (
            <li data-light={`pin-${index + 1}`}>
              <button
                type="button"
                title="Show its history"
                onClick={() => update({ selection: pin, dock: "history" })}
              >
                <b>{index + 1}</b> {describeAnchor(pin)}
              </button>
              <button type="button" aria-label={`Remove pin ${index + 1}`} onClick={() => unpin(index)}>
                <Icon name="close" />
              </button>
            </li>
          ),
      )}
    </ul>
  );
}
