// Reads the template of a `printf`. Directives may take the arguments in any order, and an argument's place in memory
// depends on the sizes of those before it, so the whole template is read before any argument is.

import { integerBytes, modifiersOf, type System } from "./system.js";

/** `NL_ARGMAX` in glibc. */
const LAST_POSITION = 4096;

/** A width or a precision: a number, or the index of the argument that gives it. */
export type Amount = number | { argument: number };

export type Kind = "integer" | "float" | "character" | "string" | "pointer" | "count" | "error";

export interface Directive {
  kind: Kind;
  letter: string;
  flags: string;
  width: Amount;
  /** Negative if there is none. */
  precision: Amount;
  modifier: string;
  /** The index of its value, if it takes one. */
  argument: number;
}

export interface Template {
  pieces: (string | Directive)[];
  /** The size of each argument. */
  sizes: number[];
  /** The indices of those that are floats. */
  floats: Set<number>;
}

const LETTERS: Record<Kind, string> = {
  integer: "diuoxXbB",
  float: "aAeEfFgG",
  character: "cC",
  string: "sS",
  pointer: "p",
  count: "n",
  error: "m",
};
const KINDS = new Map(
  Object.entries(LETTERS).flatMap(([kind, letters]) => Array.from(letters, (letter) => [letter, kind as Kind])),
);

export const floatBytes = (system: System, modifier: string): 8 | 16 => (modifier === "L" ? system.longDoubleBytes : 8);

function argumentBytes(system: System, kind: Kind, modifier: string): number {
  if (kind === "integer") return Math.max(4, integerBytes(system, modifier));
  if (kind === "float") return floatBytes(system, modifier);
  return kind === "character" ? 4 : system.pointerBytes;
}

/** Nothing, if a position is out of range. */
export function readTemplate(system: System, text: string): Template | undefined {
  const amount = String.raw`(\*(?:\d+\$)?|\d*)`;
  const pattern = String.raw`[^%]+|%(\d+\$)?([-+ #0']*)${amount}(?:\.${amount})?(${modifiersOf(system)})(.?)`;
  const sizes: number[] = [];
  const floats = new Set<number>();
  let next = 0;
  let isValid = true;
  const claim = (position: string | undefined, bytes: number) => {
    const index = position ? parseInt(position) - 1 : next++;
    if (position && (index < 0 || index >= LAST_POSITION)) isValid = false;
    else sizes[index] = Math.max(sizes[index] ?? 0, bytes);
    return index;
  };
  const amountOf = (word: string) => (word.startsWith("*") ? { argument: claim(word.slice(1), 4) } : Number(word));
  const pieces = Array.from(text.matchAll(new RegExp(pattern, "gs")), (found) => {
    const [whole, position, flags = "", widthText = "", precisionText = "-1", modifier = "", letter = ""] = found;
    const kind = KINDS.get(letter);
    if (!kind) return letter === "%" ? "%" : whole;
    const width = amountOf(widthText);
    const precision = amountOf(precisionText);
    const argument = kind === "error" ? -1 : claim(position, argumentBytes(system, kind, modifier));
    if (kind === "float") floats.add(argument);
    return { kind, letter, flags, width, precision, modifier, argument };
  });
  // An argument that no directive names is taken for an `int`.
  return isValid ? { pieces, floats, sizes: Array.from(sizes, (bytes) => bytes ?? 4) } : undefined;
}
