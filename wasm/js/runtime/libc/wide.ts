// Wide strings, and the locale that says how they become bytes: ASCII at first, and UTF-8 after `setlocale`.
// A `wchar_t` is a code point, or on Windows a unit of UTF-16.

import { size, toText, type Functions, type Process } from "./process.js";

/** How many pointers `struct lconv` starts with. */
const CONVENTION_STRINGS = 10;

const isAscii = (code: number) => code < 0x80;

/** The units of a wide string, up to its end or `limit`. */
export function readWide(process: Process, address: number, limit = Infinity): number[] {
  const { wcharBytes } = process.system;
  const units: number[] = [];
  while (units.length < limit) {
    const unit = Number(process.load(address + units.length * wcharBytes, wcharBytes));
    if (unit === 0) break;
    units.push(unit);
  }
  return units;
}

/** Units as they lie in memory. */
export function wideBytes(process: Process, units: number[]): string {
  const array = process.system.wcharBytes === 2 ? Uint16Array.from(units) : Uint32Array.from(units);
  return toText(new Uint8Array(array.buffer));
}

/** As many whole characters as fit in `limit` bytes. Sets `errno` if the locale lacks one. */
export function toMultibyte(process: Process, units: number[], limit = Infinity): string | undefined {
  const encoder = new TextEncoder();
  let text = "";
  for (let index = 0; index < units.length && text.length < limit; index++) {
    let code = units[index] ?? 0;
    if (process.system.wcharBytes === 2) {
      code = String.fromCharCode(code, units[index + 1] ?? 0).codePointAt(0) ?? 0;
      if (code > 0xffff) index++;
    }
    const isCharacter = code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    if (!(process.usesUtf8 ? isCharacter : isAscii(code))) return process.fail("EILSEQ", undefined);
    const bytes = toText(encoder.encode(String.fromCodePoint(code)));
    if (text.length + bytes.length > limit) break;
    text += bytes;
  }
  return text;
}

/** Sets `errno` if the bytes are not text in the locale. */
export function toWide(process: Process, text: string): number[] | undefined {
  const bytes = Uint8Array.from(text, (byte) => byte.charCodeAt(0));
  if (!process.usesUtf8 && !bytes.every(isAscii)) return process.fail("EILSEQ", undefined);
  try {
    const decoded = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    const characters = process.system.wcharBytes === 2 ? decoded.split("") : [...decoded];
    return characters.map((character) => character.codePointAt(0) ?? 0);
  } catch {
    return process.fail("EILSEQ", undefined);
  }
}

/** How many bytes the `count` characters from `start` take. */
export function multibyteLength(text: string, start: number, count: number): number {
  if (count === Infinity) return count;
  const characters = new RegExp(String.raw`(?:.[\x80-\xbf]*){0,${Math.min(count, text.length)}}`, "sy");
  characters.lastIndex = start;
  return characters.exec(text)?.[0].length ?? 0;
}

export function wide(process: Process): Functions {
  const { wcharBytes, characterCategories } = process.system;
  const read = (address: number, limit?: number) => readWide(process, address, limit);
  const write = (address: number, units: number[]) => process.write(address, wideBytes(process, units));
  const unitAt = (address: number, index: number) => Number(process.load(address + index * wcharBytes, wcharBytes)) | 0;
  const found = (address: number, index: number) => (index < 0 ? 0 : address + index * wcharBytes);
  const comparison =
    (stopsAtZero: boolean) =>
    (a: number, b: number, count = Infinity) => {
      for (let index = 0; index < size(count); index++) {
        const difference = unitAt(a, index) - unitAt(b, index);
        if (difference !== 0 || (stopsAtZero && unitAt(a, index) === 0)) return Math.sign(difference);
      }
      return 0;
    };
  const wmemmove = (to: number, from: number, count: number) => {
    process.slice(to, size(count) * wcharBytes).set(process.slice(from, size(count) * wcharBytes));
    return to;
  };
  const wmemset = (to: number, unit: number, count: number) => {
    for (let index = 0; index < size(count); index++) process.store(to + index * wcharBytes, wcharBytes, unit);
    return to;
  };
  const wcsncat = (to: number, from: number, count = Infinity) => {
    write(to + read(to).length * wcharBytes, [...read(from, size(count)), 0]);
    return to;
  };
  const localeName = process.reserve(16);
  const conventions = process.reserve(128);
  return {
    wmemmove,
    wmemset,
    wcsncat,
    wmemcpy: wmemmove,
    wcscat: wcsncat,
    wmemcmp: comparison(false),
    wcscmp: comparison(true),
    wcsncmp: comparison(true),
    wcslen: (text: number) => read(text).length,
    wcsnlen: (text: number, count: number) => read(text, size(count)).length,
    wcscpy: (to: number, from: number) => write(to, [...read(from), 0]),
    wcsncpy: (to: number, from: number, count: number) => write(wmemset(to, 0, count), read(from, size(count))),
    wcschr: (text: number, unit: number) => found(text, [...read(text), 0].indexOf(unit)),
    wcsrchr: (text: number, unit: number) => found(text, [...read(text), 0].lastIndexOf(unit)),
    wmemchr(start: number, unit: number, count: number) {
      for (let index = 0; index < size(count); index++) if (unitAt(start, index) === unit) return found(start, index);
      return 0;
    },
    mbstowcs(to: number, from: number, room: number) {
      const units = toWide(process, process.string(from));
      if (!units || to === 0) return units?.length ?? -1;
      write(to, [...units, 0].slice(0, size(room)));
      return Math.min(units.length, size(room));
    },
    wcstombs(to: number, from: number, room: number) {
      const text = toMultibyte(process, [...read(from), 0], to === 0 ? Infinity : size(room));
      if (text === undefined) return -1;
      if (to !== 0) process.write(to, text);
      return text.endsWith("\0") ? text.length - 1 : text.length;
    },
    // In these locales only the decimal point is set, and every number of `struct lconv` is `CHAR_MAX`.
    localeconv() {
      const { pointerBytes } = process.system;
      const point = process.write(conventions + CONVENTION_STRINGS * pointerBytes + 16, ".\0");
      for (let index = 0; index < CONVENTION_STRINGS; index++) {
        process.storePointer(conventions + index * pointerBytes, index === 0 ? point : point + 1);
      }
      process.slice(conventions + CONVENTION_STRINGS * pointerBytes, 16).fill(127);
      return conventions;
    },
    setlocale(category: number, name: number) {
      const isForCharacters = characterCategories.includes(category);
      if (name !== 0) {
        const wanted = process.string(name);
        // The user's own locale, which has no name, is that of the output.
        const isUtf8 = /^$|^(C|en_US)?\.utf-?8$/i.test(wanted);
        if (!isUtf8 && wanted !== "C" && wanted !== "POSIX") return 0;
        if (isForCharacters) process.usesUtf8 = isUtf8;
      }
      return process.write(localeName, isForCharacters && process.usesUtf8 ? "C.UTF-8\0" : "C\0");
    },
  };
}
