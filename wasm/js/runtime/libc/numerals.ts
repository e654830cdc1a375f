// Numbers as C writes them, for `scanf` and the `strto*` family.

import { bitLength, nearest, specialBits, toBits, type FloatBytes, type Rounded } from "./float.js";
import type { Process } from "./process.js";
import type { Input } from "./streams.js";

const HEXADECIMAL = String.raw`0x(?:[\da-f]+\.?[\da-f]*|\.[\da-f]+)(?:p[-+]?\d+)?`;
const DECIMAL = String.raw`(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?`;
const FLOAT = new RegExp(String.raw`[-+]?(?:${HEXADECIMAL}|${DECIMAL}|inf(?:inity)?|nan(?:\(\w*\))?)`, "iy");
/** Ten to this power is past both ends of every format. */
const FARTHEST_POWER = 5000;
/** A quotient with this many bits has more than any format keeps. */
const QUOTIENT_BITS = 120;

/** With base 0, the prefix decides. */
export function readInteger(input: Input, base: number, limit?: number): bigint | undefined {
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

/** A value that does not fit becomes the end of the range, and sets `errno`. */
export function saturate(process: Process, value: bigint, bytes: number, isSigned: boolean): bigint {
  const most = (1n << BigInt(isSigned ? 8 * bytes - 1 : 8 * bytes)) - 1n;
  const least = isSigned ? ~most : -most;
  if (value >= least && value <= most) return value;
  return process.fail("ERANGE", value < 0n && isSigned ? least : most);
}

/** `digits * 10 ** power` in binary. A last bit of 1 stands for all that follows, so it rounds as the value does. */
function fromDecimal(text: string, power: number): { digits: bigint; exponent: number } {
  const digits = BigInt(text);
  if (power >= 0) return { digits: digits * 10n ** BigInt(Math.min(power, FARTHEST_POWER)), exponent: 0 };
  const bottom = 10n ** BigInt(Math.min(-power, text.length + FARTHEST_POWER));
  const shift = bitLength(bottom) + QUOTIENT_BITS;
  const top = digits << BigInt(shift);
  return { digits: (top / bottom) | BigInt(top % bottom !== 0n), exponent: -shift };
}

export function readFloat(input: Input, bytes: FloatBytes, limit?: number): Rounded | undefined {
  const text = input.match(FLOAT, limit)?.toLowerCase();
  if (text === undefined) return undefined;
  const isNegative = text.startsWith("-");
  const special = (["nan", "inf"] as const).find((word) => text.includes(word));
  if (special) return { bits: specialBits(special, isNegative, bytes), isOutOfRange: false };
  // The engine rounds a decimal to a double correctly, and faster.
  const quick = Number(text);
  if (bytes === 8 && Number.isFinite(quick) && Math.abs(quick) > 2 ** -1022) {
    return { bits: toBits(quick, 8), isOutOfRange: false };
  }
  const isHexadecimal = text.includes("x");
  const [significand = "", powerText = "0"] = text.replace(/^[-+]?(0x)?/, "").split(isHexadecimal ? "p" : "e");
  const [whole = "", fraction = ""] = significand.split(".");
  const power = Math.max(-(2 ** 40), Math.min(Number(powerText), 2 ** 40));
  const size = isHexadecimal
    ? { digits: BigInt(`0x${whole}${fraction}`), exponent: power - 4 * fraction.length }
    : fromDecimal(whole + fraction, power - fraction.length);
  return nearest({ isNegative, ...size }, bytes);
}
