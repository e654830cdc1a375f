// Checks the options that say what a program finds around it.

import type { Argument, Surroundings } from "./protocol.js";
import type { HostOptions, Imports } from "./types.js";

const DEFAULTS = { maxMemoryBytes: 1 << 30, maxOutputBytes: 16 << 20 };

/** Naming the keys this way makes the type checker keep each list complete. */
export const namesOf = <T>(options: Record<keyof T, true>): string[] => Object.keys(options);

export const HOSTING = namesOf<HostOptions & { args: unknown }>({
  args: true,
  stdin: true,
  files: true,
  onStdout: true,
  onStderr: true,
  maxMemoryBytes: true,
  maxOutputBytes: true,
});

export function bytesOf(source: unknown, what: string): Uint8Array {
  if (typeof source === "string") return new TextEncoder().encode(source);
  // Not `instanceof`, which fails for an array from another realm.
  if (ArrayBuffer.isView(source) && "BYTES_PER_ELEMENT" in source && source.BYTES_PER_ELEMENT === 1) {
    return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  }
  throw new TypeError(`${what} must be a string or a Uint8Array`);
}

export function entriesOf<T>(name: string, record: Readonly<Record<string, T>> | undefined): [string, T][] {
  if (record !== undefined && (typeof record !== "object" || Array.isArray(record))) {
    throw new TypeError(`\`${name}\` must be an object`);
  }
  return Object.entries(record ?? {});
}

export function limit(name: string, value: number | undefined, otherwise: number): number {
  if (value === undefined || (typeof value === "number" && value >= 0)) return value ?? otherwise;
  throw new RangeError(`\`${name}\` must be a number that is not negative`);
}

export function checkImports(taker: string, imports: Imports | undefined): Imports {
  const [stray] =
    entriesOf("imports", imports).find(([, values]) => values !== undefined && Object(values) !== values) ?? [];
  if (stray === undefined) return imports ?? {};
  const hint = taker === "instantiate" || taker === "load" ? `; options are the third argument of \`${taker}\`` : "";
  throw new TypeError(`\`imports.${stray}\` must be an object${hint}`);
}

export function surroundingsOf(
  options: HostOptions & { args?: readonly Argument[] },
  otherwise: Partial<typeof DEFAULTS> = {},
): Surroundings {
  const { args = [], stdin = "" } = options;
  if (!Array.isArray(args)) throw new TypeError("`args` must be an array");
  const defaults = { ...DEFAULTS, ...otherwise };
  const files = entriesOf("files", options.files).map(
    ([path, contents]) => [path, bytesOf(contents, "a file")] as const,
  );
  return {
    args,
    stdin: bytesOf(stdin, "`stdin`"),
    files: Object.fromEntries(files),
    maxMemoryBytes: limit("maxMemoryBytes", options.maxMemoryBytes, defaults.maxMemoryBytes),
    maxOutputBytes: limit("maxOutputBytes", options.maxOutputBytes, defaults.maxOutputBytes),
  };
}
