// Reads the bits of an encoded instruction.

import type { Field } from "lowerdeck";

export const hex = (value: number, digits = 2) => value.toString(16).padStart(digits, "0");

/** Whether the instruction is read as words, with fields that ignore byte boundaries. */
export function isWordwise(fields: Field[]): boolean {
  return fields.some(({ offset, bits }) => (offset % 8) + bits > 8 && (offset % 8 > 0 || bits % 8 > 0));
}

/** As manuals draw them: bytes or words in order, and each from its top bit down. */
export function inReadingOrder(fields: Field[]): Field[] {
  const unit = isWordwise(fields) ? 32 : 8;
  return fields.toSorted((a, b) => Math.floor(a.offset / unit) - Math.floor(b.offset / unit) || b.offset - a.offset);
}

/** A field's value: in binary, unless it is a run of whole bytes among others. */
export function digitsOf(bytes: number[], { offset, bits }: Field, isBinary: boolean): string {
  if (!isBinary && bits > 8)
    return bytes
      .slice(offset / 8, (offset + bits) / 8)
      .map((byte) => hex(byte))
      .join(" ");
  const bit = (place: number) => ((bytes[place >> 3] ?? 0) >> (place & 7)) & 1;
  return Array.from({ length: bits }, (_, index) => bit(offset + bits - 1 - index)).join("");
}

/** Fields that encode the same part of the text share a colour. The mnemonic's is 0. */
export function huesOf(fields: Field[]): (number | undefined)[] {
  const starts = [...new Set([0, ...fields.flatMap(({ span }) => span?.[0] ?? [])])].sort((a, b) => a - b);
  return fields.map(({ span }) => span && starts.indexOf(span[0]) % 5);
}
