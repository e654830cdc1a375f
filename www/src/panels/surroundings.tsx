// The small parts around the panes: announcements, a phone's pane switch, and the footer with the keys.

import { SHORTCUTS } from "../keys";
import { EmbedLinks } from "../sharing/embed-links";
import { isOneFile, ownPart } from "../sharing/parts";
import { PANES, embedding, hiddenPanes, isProjecting, phonePane, togglePane } from "../state/layout";
import { announcement } from "../state/notices";
import { Prose } from "../ui/code";
import { Check, IconButton, Segments } from "../ui/controls";
import { save } from "../ui/save";

const PANE_TITLES = { source: "Source", stages: "Stages", explanation: "Steps", dock: "Program" };

export function Announcements() {
  const { text, action } = announcement.value ?? {};
  return (
    <div role="status">
      {text && (
        <div class="announcement">
          <p>
            <Prose text={text} />
          </p>
          {action && (
            <button type="button" class="button" onClick={action.run}>
              {action.title}
            </button>
          )}
          <IconButton icon="close" label="Dismiss" onClick={() => (announcement.value = undefined)} />
        </div>
      )}
    </div>
  );
}

export function PaneSwitch() {
  const choices = (embedding?.panes ?? PANES).map((pane) => [pane, PANE_TITLES[pane]] as const);
  return choices.length > 1 ? (
    <nav class="pane-switch" aria-label="Panes">
      <Segments label="Pane" value={phonePane.value} choices={choices} onChange={(pane) => (phonePane.value = pane)} />
    </nav>
  ) : null;
}

export function Footer() {
  if (embedding) {
    return (
      <footer>
        <h1 class="unseen">lowerdeck</h1>
        <EmbedLinks />
      </footer>
    );
  }
  return (
    <footer>
      <div class="pane-toggles" role="group" aria-label="Panes to show">
        {PANES.map((pane) => (
          <Check isOn={!hiddenPanes.value.includes(pane)} onChange={() => togglePane(pane)}>
            {PANE_TITLES[pane]}
          </Check>
        ))}
      </div>
      <button type="button" popovertarget="keys">
        Keys
      </button>
      <button type="button" onClick={() => (isProjecting.value = true)}>
        Projector
      </button>
      {isOneFile ? (
        <button type="button" onClick={() => save("licences.txt", ownPart("licences") ?? "", "text/plain")}>
          Licences
        </button>
      ) : (
        <a href="./licences.txt">Licences</a>
      )}
      <div class="popover keys" id="keys" popover="auto" role="dialog" aria-label="Keys">
        <dl>
          {SHORTCUTS.map(([keys, meaning]) => (
            <>
              <dt>
                {keys.split(" ").map((key) => (
                  <kbd>{key}</kbd>
                ))}
              </dt>
              <dd>{meaning}</dd>
            </>
          ))}
        </dl>
      </div>
    </footer>
  );
}

/** All that projector mode keeps of the page's own controls. */
export function ProjectorExit() {
  return isProjecting.value ? (
    <aside class="projector-exit" aria-label="Projector">
      <h1 class="unseen">lowerdeck</h1>
      <IconButton icon="close" label="Leave projector mode" onClick={() => (isProjecting.value = false)} />
    </aside>
  ) : null;
}
