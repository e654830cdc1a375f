// The conversions of `printf`, as glibc does them. Floats are rounded from their exact values, ties to even.

import { bitLength, divideRounded, unpack, type Float } from "./float.js";
import type { Process } from "./process.js";
import { INT_MAX, integerBytes } from "./system.js";
import { floatBytes, readTemplate, type Amount, type Kind, type Template } from "./template.js";
import type { Arguments } from "./varargs.js";
import { readWide, toMultibyte } from "./wide.js";

/** A program that builds its templates may have any number of them. */
const MOST_KEPT_TEMPLATES = 1000;
const BASES: Record<string, number> = { d: 10, i: 10, u: 10, o: 8, x: 16, b: 2 };

/** The digits of the value times `10 ** power`, rounded. */
function scaled({ digits, exponent }: Float, power: number): string {
  const part = (sign: number) => (10n ** BigInt(Math.max(sign * power, 0))) << BigInt(Math.max(sign * exponent, 0));
  return divideRounded(digits * part(1), part(-1)).toString();
}

/** The first `count` significant digits, and the power of ten of the first. */
function significant(value: Float, count: number): [string, number] {
  if (value.digits === 0n) return ["0".repeat(count), 0];
  // This guess is never too high.
  let power = Math.floor((bitLength(value.digits) - 1 + value.exponent) * Math.log10(2));
  for (; ; power++) {
    const digits = scaled(value, count - 1 - power);
    if (digits.length <= count) return [digits, power];
  }
}

const signed = (power: number, width: number) => (power < 0 ? "-" : "+") + String(Math.abs(power)).padStart(width, "0");

/** The whole part, the fraction and the exponent of a finite float. */
function floatParts(value: Float, style: string, precision: number | undefined): [string, string, string] {
  if (style === "a") {
    const [own, places] = [value.fractionBits / 4, precision ?? value.fractionBits / 4];
    const digits = divideRounded(value.digits << BigInt(4 * places), 1n << BigInt(4 * own));
    const text = digits.toString(16).padStart(places + 1, "0");
    const fraction = precision === undefined ? text.slice(1).replace(/0+$/, "") : text.slice(1);
    return [text.charAt(0), fraction, `p${signed(value.digits === 0n ? 0 : value.exponent + value.fractionBits, 1)}`];
  }
  const places = precision ?? 6;
  if (style === "f") {
    const text = scaled(value, places).padStart(places + 1, "0");
    return [text.slice(0, text.length - places), text.slice(text.length - places), ""];
  }
  const count = style === "e" ? places + 1 : places || 1;
  const [digits, power] = significant(value, count);
  if (style === "g" && power >= -4 && power < count) return floatParts(value, "f", count - 1 - power);
  return [digits.charAt(0), digits.slice(1), `e${signed(power, 2)}`];
}

/** A directive, with what its arguments gave. */
interface Field {
  bits: bigint;
  flags: string;
  precision: number | undefined;
  modifier: string;
  /** In lower case. */
  style: string;
  /** For a character or a string. */
  isWide: boolean;
}

/** Zeroes that pad go between the prefix and the body. */
interface Converted {
  prefix?: string;
  body: string;
  padsWithZeroes?: boolean;
}

const signOf = (isNegative: boolean, flags: string) =>
  isNegative ? "-" : flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";

function integer({ system }: Process, { bits, flags, precision, modifier, style }: Field): Converted {
  const isSigned = style === "d" || style === "i";
  const width = 8 * integerBytes(system, modifier);
  const value = isSigned ? BigInt.asIntN(width, bits) : BigInt.asUintN(width, bits);
  const digits = value === 0n ? "" : (value < 0n ? -value : value).toString(BASES[style]);
  const isAlternative = flags.includes("#");
  const body = digits.padStart(Math.max(precision ?? 1, isAlternative && style === "o" ? digits.length + 1 : 0), "0");
  const base = isAlternative && digits && "xb".includes(style) ? `0${style}` : "";
  return { prefix: isSigned ? signOf(value < 0n, flags) : base, body, padsWithZeroes: precision === undefined };
}

function float({ system }: Process, { bits, flags, precision, modifier, style }: Field): Converted {
  const value = unpack(bits, floatBytes(system, modifier));
  const sign = signOf(value.isNegative, flags);
  if (value.special) return { prefix: sign, body: value.special };
  const [whole, places, exponent] = floatParts(value, style, precision);
  const fraction = style === "g" && !flags.includes("#") ? places.replace(/0+$/, "") : places;
  const point = fraction || flags.includes("#") ? "." : "";
  return {
    prefix: style === "a" ? `${sign}0x` : sign,
    body: whole + point + fraction + exponent,
    padsWithZeroes: true,
  };
}

const addressIn = (bits: bigint) => Number(BigInt.asUintN(32, bits));
const asText = (body: string | undefined) => (body === undefined ? undefined : { body });

function character(process: Process, { bits, isWide }: Field): Converted | undefined {
  return asText(isWide ? toMultibyte(process, [Number(bits)]) : String.fromCharCode(Number(bits & 0xffn)));
}

function string(process: Process, { bits, isWide, precision = Infinity }: Field): Converted | undefined {
  const address = addressIn(bits);
  if (address === 0) return { body: precision < 6 ? "" : "(null)" };
  if (!isWide) return { body: process.string(address, precision) };
  return asText(toMultibyte(process, readWide(process, address, precision), precision));
}

/** Each gives nothing, and sets `errno`, if it fails. */
const CONVERSIONS: Record<Exclude<Kind, "count">, (process: Process, field: Field) => Converted | undefined> = {
  integer,
  float,
  character,
  string,
  pointer: (_, { bits }) => ({ body: bits ? `0x${bits.toString(16)}` : "(nil)" }),
  error: (process, { precision }) => ({ body: process.lastError().slice(0, precision) }),
};

function pad({ prefix = "", body, padsWithZeroes }: Converted, flags: string, width: number): string {
  if (width < 0 || flags.includes("-")) return (prefix + body).padEnd(Math.abs(width));
  if (padsWithZeroes && flags.includes("0")) return prefix + body.padStart(width - prefix.length, "0");
  return (prefix + body).padStart(width);
}

export interface Formatted {
  /** After a failure, what came before it. */
  text: string;
  /** What `printf` returns: the length, or -1. */
  result: number;
}

export class Formatter {
  #templates = new Map<string, Template | undefined>();

  constructor(private readonly process: Process) {}

  #template(address: number): Template | undefined {
    const text = this.process.string(address);
    if (this.#templates.size > MOST_KEPT_TEMPLATES) this.#templates.clear();
    if (!this.#templates.has(text)) this.#templates.set(text, readTemplate(this.process.system, text));
    return this.#templates.get(text);
  }

  format(address: number, args: Arguments): Formatted {
    const { process } = this;
    const template = this.#template(address);
    if (!template) return process.fail("EINVAL", { text: "", result: -1 });
    const values = template.sizes.map((bytes, index) => args.bits(bytes, template.floats.has(index)));
    const valueOf = (amount: Amount) =>
      typeof amount === "number" ? amount : Number(BigInt.asIntN(32, values[amount.argument] ?? 0n));
    let text = "";
    for (const piece of template.pieces) {
      if (typeof piece === "string") {
        text += piece;
        continue;
      }
      const { kind, letter, flags, modifier } = piece;
      const bits = values[piece.argument] ?? 0n;
      if (kind === "count") {
        process.store(addressIn(bits), integerBytes(process.system, modifier), text.length);
        continue;
      }
      const width = valueOf(piece.width);
      const precision = valueOf(piece.precision);
      if (Math.max(Math.abs(width), precision) > INT_MAX) return process.fail("EOVERFLOW", { text, result: -1 });
      const style = letter.toLowerCase();
      const isCapital = letter !== style;
      const isWide = modifier === "l" || modifier === "w" || (isCapital && modifier !== "h");
      const field = { bits, flags, precision: precision < 0 ? undefined : precision, modifier, style, isWide };
      const converted = CONVERSIONS[kind](process, field);
      if (!converted) return { text, result: -1 };
      const padded = pad(converted, flags, width);
      text += isCapital && (kind === "integer" || kind === "float") ? padded.toUpperCase() : padded;
    }
    return { text, result: text.length };
  }
}
