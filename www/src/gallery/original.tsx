import { chosen } from "../state/store";
import { GALLERY } from ".";

/** The program that the input was compiled from, for as long as the input is one from the gallery. */
export function Original() {
  const entry = GALLERY.find(({ source }) => source === chosen.source.value);
  return entry ? (
    <details class="original" open>
      <summary>Compiled from {entry.file}</summary>
      <pre tabIndex={0}>{entry.program}</pre>
    </details>
  ) : null;
}
