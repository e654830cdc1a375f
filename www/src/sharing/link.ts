// A state as text, for the fragment of a link and for a saved page: `v1.`, and then packed JSON.

import { version as release } from "../../../package.json";
import { readState } from "../state/schema";
import type { State } from "../state/state";
import { pack, unpack } from "./packing";

/** Mail and chat programs cut longer links short. */
export const MAX_LINK_LENGTH = 8000;
export const MAX_LINK_BYTES = 4 << 20;

export const isLink = (fragment: string) => /^v\d+\./.test(fragment);

export async function encodeState(state: State): Promise<string> {
  return `v1.${await pack(new TextEncoder().encode(JSON.stringify({ release, ...state })))}`;
}

/** Also gives the release that made it, if that is another one. */
export async function decodeState(text: string, limit: number): Promise<{ state: State; otherRelease?: string }> {
  if (!text.startsWith("v1.")) throw new Error("a newer lowerdeck made it");
  const data: { release?: unknown } | null = await unpack(text.slice("v1.".length), limit)
    .then(async (bytes) => JSON.parse(await bytes.text()))
    .catch((error: unknown) => {
      throw error instanceof RangeError ? error : new Error("it is damaged, or was cut short");
    });
  const state = readState(data);
  return data?.release === release ? { state } : { state, otherRelease: String(data?.release).slice(0, 20) };
}
