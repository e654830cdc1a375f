// Files as input.

import { Lane } from "../compiler/lane";
import { refusal } from "./results";
import { DEFAULT_STATE } from "./state";
import { update } from "./store";

/** Reads UTF-16 as the compiler does. */
function decode(bytes: Uint8Array): string {
  const [first, second] = bytes;
  const encoding = first === 0xff || second === 0 ? "utf-16le" : first === 0xfe || first === 0 ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}

/** A file that is not text at all, such as bitcode, is named and leaves the editor as it is. */
export async function openFile(file: File | undefined): Promise<void> {
  if (!file) return;
  const bytes = new Uint8Array(await file.arrayBuffer());
  const source = decode(bytes);
  const errors = source.includes("\0")
    ? await Lane.once("verify", [bytes]).then(
        ({ errors }) => errors,
        () => [],
      )
    : [];
  if (errors[0])
    refusal.value = { ...errors[0], text: `\`${file.name}\` was not opened: ${errors[0].text}`, location: null };
  else update({ source, function: "", selection: null, pins: [], step: null, run: DEFAULT_STATE.run });
}
