// One input or several, and the files and macros for C, as the compiler takes them.

import { bytesOf, entriesOf } from "./runtime/surroundings.js";
import type { Input, Options, Source } from "./types.js";

/**
 * Each input with its name. A lone source is named by the options.
 * @internal
 */
export function filesOf(input: Input, { filename = "<input>" }: Options): { filename: string; source: Source }[] {
  if (!Array.isArray(input)) return [{ filename, source: input as Source }];
  const files = input as { filename: string; source: Source }[];
  if (files.length === 0 || files.some((file) => typeof file?.filename !== "string")) {
    throw new TypeError("a list of inputs needs at least one, each with a `filename` and a `source`");
  }
  return files;
}

/**
 * The bytes of the first input, and options that hold everything else.
 * @internal
 */
export function packInput(input: Input, options: Options): [Uint8Array, object] {
  const [first, ...others] = filesOf(input, options);
  const packed = {
    ...options,
    filename: first?.filename,
    linked: others.map(({ filename, source }) => [filename, bytesOf(source, "the source")]),
    headers: entriesOf("headers", options.headers).map(([path, text]) => [path, bytesOf(text, "a header")]),
    defines: entriesOf("defines", options.defines),
  };
  return [bytesOf(first?.source, "the source"), packed];
}

/**
 * The text of an input.
 * @internal
 */
export function decode(source: Source): string {
  if (typeof source === "string") return source;
  const [first, second] = source;
  const order = first === 0xff || second === 0 ? "utf-16le" : first === 0xfe || first === 0 ? "utf-16be" : "utf-8";
  return new TextDecoder(order).decode(source);
}
