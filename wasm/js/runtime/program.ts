// What a stand-alone module says about itself, in its custom section `lowerdeck`. docs/running.md has the format.

import type { Origin } from "../types.js";

const FORMAT_VERSION = 2;
const MEMORY_SECTION = 5;
export const PAGE_BYTES = 1 << 16;
export const STACK_BYTES = 8 << 20;

/** Whose pointers and `va_list` the input was written for, in the order of their numbers. */
const DIALECTS = ["wasm", "plain64", "systemv", "aapcs64"] as const;
export type Dialect = (typeof DIALECTS)[number];

/** Each letter is a value: `i` and `I` for integers of 32 and 64 bits, `f` and `F` for floats, `.` for varargs. */
export interface Signature {
  name: string;
  params: string;
  result: string;
}

/** A parameter or a result, as the IR has it. */
export interface Value {
  type: string;
  /** `signext`, `zeroext`, `byval`, `sret` or nothing. */
  passing: string;
}

export interface Entry {
  result: Value;
  params: Value[];
}

export interface Program {
  dialect: Dialect;
  /** The input's own, which may be empty. */
  triple: string;
  /** The size of C's `long`. */
  longBytes: number;
  /** How many bytes from address 0 trap. The stack lies above them. */
  guardBytes: number;
  /** The exported functions, by index. Version 1 has none. */
  entries: Map<number, Entry>;
  /** By index, so imports come first. */
  functions: Signature[];
  /** The offset in the module of each instruction that can trap or call, in order, with its line in the input. */
  sites: [offset: number, line: number][];
  /** For each site, where its `!dbg` points. */
  origins: (Origin | undefined)[];
  /** In order. Version 1 has none, and needs all. */
  imports: { isNeeded: boolean; demangled: string }[];
}

class Reader {
  constructor(
    readonly bytes: Uint8Array,
    public place = 0,
  ) {}

  number(): number {
    let number = 0;
    for (let scale = 1, byte = 0x80; byte >= 0x80; scale *= 0x80) {
      byte = this.bytes[this.place++] ?? 0;
      number += (byte & 0x7f) * scale;
    }
    return number;
  }

  text(): string {
    const length = this.number();
    return new TextDecoder().decode(this.bytes.subarray(this.place, (this.place += length)));
  }

  list<T>(read: () => T): T[] {
    return Array.from({ length: this.number() }, read);
  }
}

export function describe(module: WebAssembly.Module): Program {
  const [section = new ArrayBuffer(0)] = WebAssembly.Module.customSections(module, "lowerdeck");
  const reader = new Reader(new Uint8Array(section));
  const version = reader.number();
  if (version < 1 || version > FORMAT_VERSION) {
    throw new TypeError("this module is not from lowerdeck, or is from a later version");
  }
  const dialect = DIALECTS[reader.number()] ?? "wasm";
  const functions = reader.list(() => {
    const name = reader.text();
    const [params = "", result = ""] = reader.text().split(":");
    return { name, params, result };
  });
  let offset = 0;
  const sites = reader.list((): [number, number] => [(offset += reader.number()), reader.number()]);
  const common = { dialect, functions, sites, origins: [], imports: [] };
  if (version === 1) {
    return { ...common, triple: "", longBytes: dialect === "wasm" ? 4 : 8, guardBytes: 0, entries: new Map() };
  }
  const triple = reader.text();
  const longBytes = reader.number();
  const guardBytes = reader.number();
  const value = () => ({ type: reader.text(), passing: reader.text() });
  const entries = reader.list((): [number, Entry] => [
    reader.number(),
    { result: value(), params: reader.list(value) },
  ]);
  const imports = reader.list(() => ({ isNeeded: reader.number() !== 0, demangled: reader.text() }));
  const places = reader.list(() => {
    const line = reader.number();
    return line === 0 ? undefined : { line, column: reader.number(), file: reader.number() };
  });
  const files = reader.list(() => reader.text());
  const origins = places.map((place) => place && { ...place, file: files[place.file] ?? "" });
  return { ...common, triple, longBytes, guardBytes, entries: new Map(entries), imports, origins };
}

/**
 * The function and line of the innermost frame of the input's own code, and the innermost `!dbg`. Engines agree on how
 * they write wasm frames.
 */
export function locate({ functions, sites, origins }: Program, stack: string) {
  const frames = Array.from(stack.matchAll(/wasm-function\[(\d+)\]:(0x[0-9a-f]+)/g)).flatMap(([, index, offset]) => {
    const name = functions[Number(index)]?.name;
    const site = sites.findLastIndex(([start]) => start <= Number(offset));
    const line = sites[site]?.[1];
    const isOwn = name !== undefined && line !== undefined && !/\.adapter(\.\d+)*$/.test(name);
    return isOwn ? { name, line, origin: origins[site] } : [];
  });
  return frames[0] && { ...frames[0], origin: frames.find((frame) => frame.origin)?.origin };
}

/** How many pages of memory the module starts with. */
export function initialPages(bytes: Uint8Array): number {
  const reader = new Reader(bytes, 8);
  while (reader.place < bytes.length) {
    const [id, size] = [reader.number(), reader.number()];
    // The count of memories and their flags come first.
    if (id === MEMORY_SECTION) return new Reader(bytes, reader.place + 2).number();
    reader.place += size;
  }
  return 0;
}

/** A value as a wasm function takes or returns it for this letter. */
export function coerce(value: number | bigint | boolean | void, letter: string | undefined): number | bigint {
  if (letter === "I") return typeof value === "bigint" ? value : BigInt(Math.trunc(Number(value)) || 0);
  return typeof value === "bigint" && letter === "i" ? Number(BigInt.asIntN(32, value)) : Number(value ?? 0);
}
