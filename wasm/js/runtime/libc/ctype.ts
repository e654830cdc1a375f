// <ctype.h> in the "C" locale: the functions, and the tables that glibc's and macOS's headers read instead.

import type { Functions, Process } from "./process.js";

/** Each class, with its bit in glibc's table and in macOS's. */
const CLASSES: Record<string, [RegExp, number, number]> = {
  upper: [/[A-Z]/, 0x100, 0x8000],
  lower: [/[a-z]/, 0x200, 0x1000],
  alpha: [/[A-Za-z]/, 0x400, 0x100],
  digit: [/\d/, 0x800, 0x400],
  xdigit: [/[\dA-Fa-f]/, 0x1000, 0x10000],
  space: [/[ \t-\r]/, 0x2000, 0x4000],
  print: [/[ -~]/, 0x4000, 0x40000],
  graph: [/[!-~]/, 0x8000, 0x800],
  blank: [/[ \t]/, 0x1, 0x20000],
  cntrl: [/[^ -~]/, 0x2, 0x200],
  punct: [/[!-/:-@[-`{-~]/, 0x4, 0x2000],
  alnum: [/[\dA-Za-z]/, 0x8, 0],
};

/** Where `__runetype` is in macOS's `_RuneLocale`. */
export const RUNE_TYPES = 60;

const isIn = (pattern: RegExp, code: number) => code >= 0 && code < 128 && pattern.test(String.fromCharCode(code));
const bits = (code: number, column: 1 | 2) =>
  Object.values(CLASSES).reduce((all, row) => (isIn(row[0], code) ? all | row[column] : all), 0);

export const toLower = (code: number): number => (code >= 65 && code <= 90 ? code + 32 : code);
const toUpper = (code: number): number => (code >= 97 && code <= 122 ? code - 32 : code);

export function fillRuneLocale(process: Process, locale: number): void {
  for (let code = 0; code < 256; code++) process.storeWord(locale + RUNE_TYPES + 4 * code, bits(code, 2));
}

export function ctype(process: Process): Functions {
  /** glibc returns the address of a pointer into the table, which is indexed from -128. */
  function table(bytes: number, entry: (code: number) => number) {
    const [pointer, zero] = [process.reserve(8), process.reserve(384 * bytes) + 128 * bytes];
    return () => {
      if (process.loadWord(pointer) !== zero) {
        for (let code = -128; code < 256; code++) process.store(zero + code * bytes, bytes, entry(code));
        process.storePointer(pointer, zero);
      }
      return pointer;
    };
  }
  const tests = Object.entries(CLASSES).map(([name, [pattern]]) => [
    `is${name}`,
    (code: number) => isIn(pattern, code),
  ]);
  return {
    ...(Object.fromEntries(tests) as Functions),
    isascii: (code: number) => code >= 0 && code < 128,
    tolower: toLower,
    toupper: toUpper,
    __tolower: toLower,
    __toupper: toUpper,
    __maskrune: (code: number, mask: number) => bits(code, 2) & mask,
    __ctype_b_loc: table(2, (code) => bits(code, 1)),
    __ctype_tolower_loc: table(4, toLower),
    __ctype_toupper_loc: table(4, toUpper),
  };
}
