// What is on show as text, for the fragment of a link and for a saved page: `v1.`, and then packed JSON.

import * as v from "valibot";
import { version as release } from "../../../package.json";
import { lessonSchema, type Lesson } from "../lessons/format";
import { bookmarkSchema, type Bookmark } from "../lessons/progress";
import { checked, readState } from "../state/schema";
import type { State } from "../state/state";
import { pack, unpack } from "./packing";

/** Mail and chat programs cut longer links short. */
export const MAX_LINK_LENGTH = 8000;
export const MAX_LINK_BYTES = 4 << 20;

export interface Shared {
  state: State;
  /** The lesson that is open. */
  bookmark?: Bookmark;
  /** In a saved page: more lessons for its list. */
  lessons?: Lesson[];
}

export interface Received extends Shared {
  /** The release that made it, if that is another one. */
  otherRelease?: string;
}

/** What lies beside the state's own keys. */
const extras = v.object({
  release: v.optional(v.unknown()),
  bookmark: v.optional(bookmarkSchema),
  lessons: v.optional(v.array(lessonSchema)),
});

export const isLink = (fragment: string) => /^v\d+\./.test(fragment);

/** Text that was put aside is out of its owner's sight, so it is not handed on. */
export function bytesOf({ state, ...rest }: Shared): Uint8Array {
  const visible = { ...state, closedCompare: undefined, unusedInput: undefined };
  return new TextEncoder().encode(JSON.stringify({ release, ...visible, ...rest }));
}

export const encodeShared = async (shared: Shared) => `v1.${await pack(bytesOf(shared))}`;

export async function decodeShared(text: string, limit: number): Promise<Received> {
  if (!text.startsWith("v1.")) throw new Error("a newer lowerdeck made it");
  const data: unknown = await unpack(text.slice("v1.".length), limit)
    .then(async (bytes) => JSON.parse(await bytes.text()))
    .catch((error: unknown) => {
      throw error instanceof RangeError ? error : new Error("it is damaged, or was cut short");
    });
  const state = readState(data);
  const { release: maker, ...rest } = checked(extras, data);
  return { state, ...rest, otherRelease: maker === release ? undefined : String(maker).slice(0, 20) };
}
