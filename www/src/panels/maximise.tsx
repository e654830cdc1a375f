import { isAlone, toggleAlone, type Pane } from "../state/layout";
import { IconButton } from "../ui/controls";

export function Maximise({ pane, title }: { pane: Pane; title: string }) {
  return (
    <span class="maximise">
      <IconButton
        icon="expand"
        label={`Show only ${title}`}
        isPressed={isAlone(pane)}
        onClick={() => toggleAlone(pane)}
      />
    </span>
  );
}
