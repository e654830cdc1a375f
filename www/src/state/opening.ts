// Files as input.

import { Lane } from "../compiler/lane";
import { recognise } from "../model/language";
import type { Side } from "./editing";
import { newId } from "./recent";
import { refusal } from "./results";
import { DEFAULT_STATE, type State } from "./state";
import { state } from "./store";
import { offerBack, replaceWith } from "./work";

/** A few larger files would take all the room that typed text needs, and they are on disk anyway. */
const MAX_KEPT_LENGTH = 256 << 10;

/** Reads UTF-16 as the compiler does. */
function decode(bytes: Uint8Array): string {
  const [first, second] = bytes;
  const encoding = first === 0xff || second === 0 ? "utf-16le" : first === 0xfe || first === 0 ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}

function withSource(old: State, source: string, side: Side): State {
  if (side === "B" && old.compare) return { ...old, compare: { config: old.compare.config, source } };
  const config = { ...old.config, language: recognise(source) ?? old.config.language };
  return { ...old, source, config, function: "", selection: null, pins: [], step: null, run: DEFAULT_STATE.run };
}

/** A file that is not text at all, such as bitcode, is named and leaves the editor as it is. */
export async function openFile(file: File | undefined, side: Side): Promise<void> {
  if (!file) return;
  const bytes = new Uint8Array(await file.arrayBuffer());
  const source = decode(bytes);
  const errors = source.includes("\0")
    ? await Lane.once("verify", [bytes]).then(
        ({ errors }) => errors,
        () => [],
      )
    : [];
  if (errors[0]) {
    refusal.value = { ...errors[0], text: `\`${file.name}\` was not opened: ${errors[0].text}`, location: null };
    return;
  }
  const work = source.length <= MAX_KEPT_LENGTH ? newId() : undefined;
  offerBack(replaceWith({ state: withSource(state.value, source, side), work }));
}
