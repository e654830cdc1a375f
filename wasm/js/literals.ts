// Constants as IR spells them, for front ends that print it.

import { bytesOf } from "./runtime/surroundings.js";
import type { Source } from "./types.js";

/**
 * A constant of type `double` or `float`, such as `0x3FB999999999999A` for 0.1. IR refuses a decimal that a `float`
 * cannot hold exactly, one without a point, and `NaN`; this form is always right.
 */
export function floatLiteral(value: number, type: "double" | "float" = "double"): string {
  if (type !== "double" && type !== "float") throw new RangeError('the type must be "double" or "float"');
  const view = new DataView(new ArrayBuffer(8));
  view.setFloat64(0, type === "float" ? Math.fround(value) : value);
  return `0x${view.getBigUint64(0).toString(16).toUpperCase().padStart(16, "0")}`;
}

/** Text in UTF-8 with a zero after it, and its type: `[3 x i8] c"hi\00"`. */
export function stringLiteral(text: Source): string {
  const bytes = [...bytesOf(text, "the text"), 0];
  const spell = (byte: number) => {
    const character = String.fromCharCode(byte);
    return /[ !#-[\]-~]/.test(character) ? character : `\\${byte.toString(16).toUpperCase().padStart(2, "0")}`;
  };
  return `[${bytes.length} x i8] c"${bytes.map(spell).join("")}"`;
}
