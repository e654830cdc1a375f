// One input or several, and the files and macros for C, as the compiler takes them.

import type { Input, Options, Source } from "./types.js";

function bytesOf(source: unknown, what: string): Uint8Array {
  if (typeof source === "string") return new TextEncoder().encode(source);
  // Not `instanceof`, which fails for an array from another realm.
  if (ArrayBuffer.isView(source) && "BYTES_PER_ELEMENT" in source && source.BYTES_PER_ELEMENT === 1) {
    return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  }
  throw new TypeError(`${what} must be a string or a Uint8Array`);
}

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

function entriesOf<T>(name: string, record: Readonly<Record<string, T>> | undefined): [string, T][] {
  if (record !== undefined && (typeof record !== "object" || Array.isArray(record))) {
    throw new TypeError(`\`${name}\` must be an object`);
  }
  return Object.entries(record ?? {});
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
