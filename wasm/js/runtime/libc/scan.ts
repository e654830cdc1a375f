// The conversions of `scanf`.

import { readFloat, readInteger, saturate } from "./numerals.js";
import type { Process } from "./process.js";
import { EOF, type Input } from "./streams.js";
import { integerBytes, modifiersOf } from "./system.js";
import type { Arguments } from "./varargs.js";
import { multibyteLength, toWide, wideBytes } from "./wide.js";

const BASES: Record<string, number> = { d: 10, u: 10, i: 0, o: 8, x: 16, X: 16, p: 16 };

interface Directive {
  /** A letter, or a set in brackets. */
  conversion: string;
  modifier: string;
  /** The most characters to read. */
  limit: number;
}

/** The bytes of a number, or text with its terminator. */
type Field = { bits: bigint; bytes: number } | { text: string; characterBytes: number };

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

function integerField(process: Process, input: Input, { conversion, modifier, limit }: Directive): Field | undefined {
  const { system } = process;
  const value = readInteger(input, BASES[conversion] ?? 0, limit);
  if (value === undefined) return undefined;
  const bytes = conversion === "p" ? system.pointerBytes : integerBytes(system, modifier);
  // As in glibc, a narrow integer is read as a `long` and then cut down.
  return { bits: saturate(process, value, Math.max(bytes, system.longBytes), "di".includes(conversion)), bytes };
}

function floatField(process: Process, input: Input, { modifier, limit }: Directive): Field | undefined {
  const bytes = modifier === "" ? 4 : modifier === "l" ? 8 : process.system.longDoubleBytes;
  const rounded = readFloat(input, bytes, limit);
  if (rounded?.isOutOfRange) process.setError("ERANGE");
  return rounded && { bits: rounded.bits, bytes };
}

function textField(process: Process, input: Input, { conversion, modifier, limit }: Directive): Field | undefined {
  const isWide = modifier === "l" || modifier === "w";
  const end = conversion === "c" ? "" : "\0";
  const text = input.match(textPattern(conversion), isWide ? multibyteLength(input.text, input.place, limit) : limit);
  if (text === undefined) return undefined;
  if (!isWide) return { text: text + end, characterBytes: 1 };
  const units = toWide(process, text + end);
  return units && { text: wideBytes(process, units), characterBytes: process.system.wcharBytes };
}

function readField(process: Process, input: Input, directive: Directive): Field | undefined {
  const { conversion } = directive;
  if (conversion in BASES) return integerField(process, input, directive);
  if (/^[aefg]$/i.test(conversion)) return floatField(process, input, directive);
  if (/^[SC]$/.test(conversion)) {
    return textField(process, input, { ...directive, conversion: conversion.toLowerCase(), modifier: "l" });
  }
  return /^[sc[]/.test(conversion) ? textField(process, input, directive) : undefined;
}

/** With `hasSizes`, as in `scanf_s`, each pointer to text is followed by how many characters fit there. */
export function scan(process: Process, input: Input, template: number, args: Arguments, hasSizes = false): number {
  const directives = new RegExp(
    String.raw`[ \t-\r]+|%(?:(\d+)\$)?(\*?)(\d*)(m?)(${modifiersOf(process.system)})(\[\^?\]?[^\]]*\]|.)|.`,
    "gs",
  );
  const start = input.place;
  let assigned = 0;
  let hasConverted = false;
  const stop = () => (!hasConverted && input.place >= input.text.length ? EOF : assigned);
  for (const found of process.string(template).matchAll(directives)) {
    const [whole, position, star, width, allocates, modifier = "", conversion] = found;
    const destination = () => (position ? args.pointerAt(Number(position) - 1) : args.pointer());
    const isSpace = /^[ \t-\r]/.test(whole);
    if (isSpace || (conversion && !/^[cCn[]/.test(conversion))) input.skipSpace();
    if (isSpace) continue;
    if (conversion === undefined || conversion === "%") {
      if (input.text[input.place] !== (conversion ?? whole)) return stop();
      input.place++;
      continue;
    }
    if (conversion === "n") {
      if (!star) process.store(destination(), integerBytes(process.system, modifier), input.place - start);
      continue;
    }
    const limit = Number(width) || (/^c$/i.test(conversion) ? 1 : Infinity);
    const field = readField(process, input, { conversion, modifier, limit });
    if (!field) return stop();
    hasConverted = true;
    if (star) continue;
    const address = destination();
    if ("bits" in field) {
      if (field.bytes === 16) process.storeQuad(address, field.bits);
      else process.store(address, field.bytes, field.bits);
    } else if (allocates) {
      process.storePointer(address, process.duplicate(field.text));
    } else if (hasSizes && field.text.length > (args.int() >>> 0) * field.characterBytes) {
      process.store(address, field.characterBytes, 0);
      return process.fail("ENOMEM", assigned);
    } else {
      process.write(address, field.text);
    }
    assigned++;
  }
  return assigned;
}
