// The conversions of `printf`, as glibc does them. Floats are rounded from their exact values, ties to even.

import { divideRounded, type Float } from "./float.js";
import type { Process } from "./process.js";
import type { Arguments } from "./varargs.js";

const DIRECTIVE = /%([-+ #0']*)(\*|\d*)(?:\.(\*|\d*))?(hh|ll|[hlLqjzt]?)(.?)/gs;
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
  let power = Math.floor((value.digits.toString(2).length - 1 + value.exponent) * Math.log10(2));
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

interface Directive {
  flags: string;
  precision: number | undefined;
  modifier: string;
  /** In lower case. */
  style: string;
}

/** Zeroes that pad go between the prefix and the body. */
interface Converted {
  prefix?: string;
  body: string;
  padsWithZeroes?: boolean;
}

const signOf = (isNegative: boolean, flags: string) =>
  isNegative ? "-" : flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";

function integer(args: Arguments, { flags, precision, modifier, style }: Directive): Converted {
  const isSigned = style === "d" || style === "i";
  const value = args.integer(args.sizeOf(modifier), isSigned);
  const digits = value === 0n ? "" : (value < 0n ? -value : value).toString(BASES[style]);
  const isAlternative = flags.includes("#");
  const body = digits.padStart(Math.max(precision ?? 1, isAlternative && style === "o" ? digits.length + 1 : 0), "0");
  const base = isAlternative && digits && "xb".includes(style) ? `0${style}` : "";
  return { prefix: isSigned ? signOf(value < 0n, flags) : base, body, padsWithZeroes: precision === undefined };
}

function float(args: Arguments, { flags, precision, modifier, style }: Directive): Converted {
  const value = args.float(modifier === "L");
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

function other(process: Process, args: Arguments, letter: string, precision = Infinity): Converted | undefined {
  if (letter === "c") return { body: String.fromCharCode(args.int() & 0xff) };
  if (letter !== "s" && letter !== "p") return undefined;
  const pointer = args.pointer();
  if (letter === "p") return { body: pointer ? `0x${pointer.toString(16)}` : "(nil)" };
  return { body: pointer ? process.string(pointer, precision) : precision < 6 ? "" : "(null)" };
}

export function format(process: Process, template: number, args: Arguments): string {
  const text = process.string(template);
  let [output, done] = ["", 0];
  for (const found of text.matchAll(DIRECTIVE)) {
    const [whole, flags = "", widthText, precisionText, modifier = "", letter = ""] = found;
    output += text.slice(done, found.index);
    done = found.index + whole.length;
    const width = widthText === "*" ? args.int() : Number(widthText);
    const given = precisionText === "*" ? args.int() : Number(precisionText ?? -1);
    const directive = { flags, precision: given < 0 ? undefined : given, modifier, style: letter.toLowerCase() };
    if (letter === "n") {
      process.store(args.pointer(), args.sizeOf(modifier), output.length);
      continue;
    }
    const convert = /[diuoxXbB]/.test(letter) ? integer : /[aefg]/i.test(letter) ? float : undefined;
    const converted = convert ? convert(args, directive) : other(process, args, letter, directive.precision);
    if (!converted) {
      output += letter === "%" ? "%" : whole;
      continue;
    }
    const { prefix = "", body, padsWithZeroes } = converted;
    let field = prefix + body;
    if (width < 0 || flags.includes("-")) field = field.padEnd(Math.abs(width));
    else if (padsWithZeroes && flags.includes("0")) field = prefix + body.padStart(width - prefix.length, "0");
    output += (letter === directive.style ? field : field.toUpperCase()).padStart(width);
  }
  return output + text.slice(done);
}
