// Reading numbers from text: the `scanf` and `strto*` families.

import { scaleByPowerOfTwo } from "./float.js";
import type { Functions, Process } from "./process.js";
import { EOF, Input } from "./streams.js";
import type { Arguments } from "./varargs.js";

const SPACE = /[ \t-\r]*/y;
const FLOAT =
  /[-+]?(?:0x(?:[\da-f]+\.?[\da-f]*|\.[\da-f]+)(?:p[-+]?\d+)?|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?|nan(?:\(\w*\))?)/iy;
const DIRECTIVE = /[ \t-\r]+|%(\*?)(\d*)(hh|ll|[hlLqjzt]?)(\[\^?\]?[^\]]*\]|.)|./gs;
const BASES: Record<string, number> = { d: 10, u: 10, i: 0, o: 8, x: 16, X: 16, p: 16 };

/** With base 0, the prefix decides. */
function readInteger(input: Input, base: number, limit?: number): bigint | undefined {
  const digits = `[${"0123456789abcdefghijklmnopqrstuvwxyz".slice(0, base)}]+`;
  const forms = base === 0 ? "0x[\\da-f]+|0[0-7]*|\\d+" : base === 16 ? `0x${digits}|${digits}` : digits;
  const text = input.match(new RegExp(`[-+]?(?:${forms})`, "iy"), limit)?.toLowerCase();
  if (text === undefined) return undefined;
  const radix = base || (text.includes("x") ? 16 : /^[-+]?0/.test(text) ? 8 : 10);
  let size = 0n;
  for (const digit of text.replace(radix === 16 ? /^[-+]?(0x)?/ : /^[-+]/, "")) {
    size = size * BigInt(radix) + BigInt(parseInt(digit, radix));
  }
  return text.startsWith("-") ? -size : size;
}

function parseFloatText(text: string): number {
  const [sign, size] = [text.startsWith("-") ? -1 : 1, text.toLowerCase().replace(/^[-+]/, "")];
  if (size.startsWith("i")) return sign * Infinity;
  if (!size.startsWith("0x")) return sign * Number(size);
  const [, whole = "", fraction = "", power = "0"] = /0x([\da-f]*)\.?([\da-f]*)(?:p(.*))?/.exec(size) ?? [];
  return sign * scaleByPowerOfTwo(Number(`0x${whole}${fraction}`), Number(power) - 4 * fraction.length);
}

/** The pattern for `%s`, `%c` or `%[...]`. */
function textPattern(conversion: string): RegExp {
  if (!conversion.startsWith("[")) return conversion === "s" ? /[^ \t-\r]+/y : /.+/sy;
  const [, negation, members = ""] = /\[(\^?)(.*)\]/s.exec(conversion) ?? [];
  const escape = (byte: string) => `\\x${byte.charCodeAt(0).toString(16).padStart(2, "0")}`;
  const set = members.replace(/(.)-(.)|./gs, (all, low?: string, high?: string) =>
    low && high && low <= high ? `${escape(low)}-${escape(high)}` : Array.from(all, escape).join(""),
  );
  return new RegExp(`[${negation}${set}]+`, "y");
}

/** Reads one field, and returns how to store it. */
function readField(process: Process, input: Input, conversion: string, modifier: string, bytes: number, limit: number) {
  const base = BASES[conversion];
  if (base !== undefined) {
    const value = readInteger(input, base, limit);
    const length = conversion === "p" ? process.pointerBytes : bytes;
    return value === undefined ? undefined : (address: number) => process.store(address, length, value);
  }
  if (/^[aefg]$/i.test(conversion)) {
    if (modifier === "L" && process.dialect !== "plain64") throw new Error("`scanf` cannot read a `long double`");
    const text = input.match(FLOAT, limit);
    return text ? (address: number) => process.storeFloat(address, modifier ? 8 : 4, parseFloatText(text)) : undefined;
  }
  const text = /^[sc[]/.test(conversion) ? input.match(textPattern(conversion), limit) : undefined;
  return text ? (address: number) => process.write(address, conversion === "c" ? text : `${text}\0`) : undefined;
}

export function scan(process: Process, input: Input, template: number, args: Arguments): number {
  let [assigned, skipped] = [0, 0];
  const start = input.place;
  const stop = () => (assigned + skipped === 0 && input.place >= input.text.length ? EOF : assigned);
  for (const [whole, star, width, modifier = "", conversion] of process.string(template).matchAll(DIRECTIVE)) {
    const isSpace = /^[ \t-\r]/.test(whole);
    if (isSpace || (conversion && !/^[cn[]/.test(conversion))) input.match(SPACE);
    if (isSpace) continue;
    if (conversion === undefined || conversion === "%") {
      if (input.text[input.place] !== (conversion ?? whole)) return stop();
      input.place++;
    } else if (conversion === "n") {
      if (!star) process.store(args.pointer(), args.sizeOf(modifier), input.place - start);
    } else {
      const limit = Number(width) || (conversion === "c" ? 1 : Infinity);
      const store = readField(process, input, conversion, modifier, args.sizeOf(modifier), limit);
      if (!store) return stop();
      if (star) skipped++;
      else [, assigned] = [store(args.pointer()), assigned + 1];
    }
  }
  return assigned;
}

export function conversions(process: Process): Functions {
  function read<T>(address: number, end: number, parse: (input: Input) => T | undefined): T | undefined {
    // Only the first word is copied, since a program may walk along a long string.
    let length = 0;
    const next = () => process.slice(address + length, 1)[0] ?? 0;
    while (next() === 32 || (next() >= 9 && next() <= 13)) length++;
    while (/[\w+\-.()]/.test(String.fromCharCode(next()))) length++;
    const input = new Input(process.string(address, length));
    input.match(SPACE);
    const value = parse(input);
    if (end !== 0) process.storePointer(end, address + (value === undefined ? 0 : input.place));
    return value;
  }
  const integer = (bits: number, isSigned: boolean) => (address: number, end: number, base: number) => {
    if (base < 0 || base === 1 || base > 36) return process.fail("EINVAL", 0n);
    const value = read(address, end, (input) => readInteger(input, base)) ?? 0n;
    const most = (1n << BigInt(isSigned ? bits - 1 : bits)) - 1n;
    const least = isSigned ? ~most : -most;
    return value > most || value < least ? process.fail("ERANGE", value < 0n && isSigned ? least : most) : value;
  };
  const float = (round: (value: number) => number, leastNormal: number) => (address: number, end: number) => {
    const text = read(address, end, (input) => input.match(FLOAT)) ?? "0";
    const value = round(parseFloatText(text));
    const isTiny = Math.abs(value) < leastNormal && /^[-+]?(0x[0.]*[1-9a-f]|[0.]*[1-9])/i.test(text);
    return isTiny || (Math.abs(value) === Infinity && !/inf/i.test(text)) ? process.fail("ERANGE", value) : value;
  };
  const [strtol, strtoll] = [integer(8 * process.pointerBytes, true), integer(64, true)];
  const [strtoull, strtod] = [integer(64, false), float(Number, 2 ** -1022)];
  return {
    strtol,
    strtoul: integer(8 * process.pointerBytes, false),
    strtoll,
    strtoull,
    strtoimax: strtoll,
    strtoumax: strtoull,
    strtod,
    strtof: float(Math.fround, 2 ** -126),
    atoi: (text: number) => strtol(text, 0, 10),
    atol: (text: number) => strtol(text, 0, 10),
    atoll: (text: number) => strtoll(text, 0, 10),
    atof: (text: number) => strtod(text, 0),
  };
}
