// Floats as bits and as exact numbers, for what must be rounded only once.

export type FloatBytes = 4 | 8 | 16;

/** IEEE 754's binary formats. */
const FORMATS = {
  4: { fractionBits: 23, exponentBits: 8 },
  8: { fractionBits: 52, exponentBits: 11 },
  16: { fractionBits: 112, exponentBits: 15 },
};

/** `digits * 2 ** exponent`, exactly. */
export interface Exact {
  isNegative: boolean;
  digits: bigint;
  exponent: number;
}

export interface Float extends Exact {
  special?: "inf" | "nan";
  /** How many of the digits' bits follow the binary point. */
  fractionBits: number;
}

export interface Rounded {
  bits: bigint;
  /** It overflowed, or was too small to be normal and lost digits. */
  isOutOfRange: boolean;
}

/** A NaN's sign can be seen and set only through its bytes. */
const scratch = new DataView(new ArrayBuffer(8));

export function toBits(value: number, bytes: 4 | 8): bigint {
  if (bytes === 4) scratch.setFloat32(0, value);
  else scratch.setFloat64(0, value);
  return bytes === 4 ? BigInt(scratch.getUint32(0)) : scratch.getBigUint64(0);
}

export function fromBits(bits: bigint, bytes: 4 | 8): number {
  scratch.setBigUint64(0, bits);
  return bytes === 4 ? scratch.getFloat32(4) : scratch.getFloat64(0);
}

export function hasSign(value: number): boolean {
  scratch.setFloat64(0, value);
  return scratch.getInt8(0) < 0;
}

export function withSign(value: number, isNegative: boolean): number {
  scratch.setFloat64(0, value);
  scratch.setUint8(0, (scratch.getUint8(0) & 0x7f) | (isNegative ? 0x80 : 0));
  return scratch.getFloat64(0);
}

export const bitLength = (value: bigint): number => value.toString(2).length;

/** The exponent of the smallest subnormal. */
function leastExponent(bytes: FloatBytes): number {
  const { fractionBits, exponentBits } = FORMATS[bytes];
  return 2 - 2 ** (exponentBits - 1) - fractionBits;
}

export function unpack(bits: bigint, bytes: FloatBytes): Float {
  const { fractionBits, exponentBits } = FORMATS[bytes];
  const fraction = BigInt.asUintN(fractionBits, bits);
  const field = Number(BigInt.asUintN(exponentBits, bits >> BigInt(fractionBits)));
  return {
    isNegative: bits >> BigInt(fractionBits + exponentBits) !== 0n,
    special: field < 2 ** exponentBits - 1 ? undefined : fraction === 0n ? "inf" : "nan",
    digits: field === 0 ? fraction : fraction | (1n << BigInt(fractionBits)),
    exponent: leastExponent(bytes) + Math.max(field - 1, 0),
    fractionBits,
  };
}

export const exactly = (value: number): Exact => unpack(toBits(value, 8), 8);

const signBit = (isNegative: boolean, bytes: FloatBytes) => BigInt(isNegative) << BigInt(8 * bytes - 1);

/** The bits of an infinity or a quiet NaN. */
export function specialBits(special: "inf" | "nan", isNegative: boolean, bytes: FloatBytes): bigint {
  const { fractionBits, exponentBits } = FORMATS[bytes];
  const infinity = BigInt(2 ** exponentBits - 1) << BigInt(fractionBits);
  const quiet = special === "nan" ? 1n << BigInt(fractionBits - 1) : 0n;
  return signBit(isNegative, bytes) | infinity | quiet;
}

/** To nearest, ties to even. */
export function divideRounded(top: bigint, bottom: bigint): bigint {
  const quotient = top / bottom;
  const twiceRest = 2n * (top % bottom);
  return twiceRest > bottom || (twiceRest === bottom && quotient % 2n === 1n) ? quotient + 1n : quotient;
}

/** The nearest float, ties to even. */
export function nearest({ isNegative, digits, exponent }: Exact, bytes: FloatBytes): Rounded {
  const { fractionBits } = FORMATS[bytes];
  const sign = signBit(isNegative, bytes);
  const least = leastExponent(bytes);
  const top = exponent + bitLength(digits);
  if (digits === 0n || top < least) return { bits: sign, isOutOfRange: digits !== 0n };
  // The exponent of the last bit that is kept.
  const last = Math.max(top - fractionBits - 1, least);
  const dropped = BigInt(last - exponent);
  const kept = dropped > 0n ? divideRounded(digits, 1n << dropped) : digits << -dropped;
  // The leading bit of `kept` adds one to the exponent's field, and a carry out of it adds another.
  const size = (BigInt(last - least) << BigInt(fractionBits)) + kept;
  const infinity = specialBits("inf", false, bytes);
  if (size >= infinity) return { bits: sign | infinity, isOutOfRange: true };
  const isSubnormal = size >> BigInt(fractionBits) === 0n;
  return { bits: sign | size, isOutOfRange: isSubnormal && dropped > 0n && kept << dropped !== digits };
}

export const toNumber = (value: Exact, bytes: 4 | 8): number => fromBits(nearest(value, bytes).bits, bytes);

/** `value * 2 ** power`, rounded once. */
export function scaleByPowerOfTwo(value: number, power: number): number {
  if (!Number.isFinite(value)) return value;
  if (Math.abs(power) <= 1022) return value * 2 ** power;
  const exact = exactly(value);
  return toNumber({ ...exact, exponent: exact.exponent + power }, 8);
}

/** `x * y + z`, rounded once to a float of this size. */
export function fusedMultiplyAdd(x: number, y: number, z: number, bytes: 4 | 8): number {
  if (![x, y].every((factor) => Number.isFinite(factor) && factor !== 0)) return x * y + z;
  if (!Number.isFinite(z)) return z;
  const first = exactly(x);
  const second = exactly(y);
  const addend = exactly(z);
  const product = {
    isNegative: first.isNegative !== second.isNegative,
    digits: first.digits * second.digits,
    exponent: first.exponent + second.exponent,
  };
  const exponent = Math.min(product.exponent, addend.exponent);
  const aligned = (term: Exact) => (term.isNegative ? -term.digits : term.digits) << BigInt(term.exponent - exponent);
  const sum = aligned(product) + aligned(addend);
  return toNumber({ isNegative: sum < 0n, digits: sum < 0n ? -sum : sum, exponent }, bytes);
}

/** `x - n * y` for the nearest whole `n`, ties to even, and the size of that `n`. Both are finite, and `y` is not 0. */
export function divideToNearest(x: number, y: number): { rest: number; quotient: bigint } {
  const dividend = exactly(x);
  const divisor = exactly(y);
  const exponent = Math.min(dividend.exponent, divisor.exponent);
  const top = dividend.digits << BigInt(dividend.exponent - exponent);
  const bottom = divisor.digits << BigInt(divisor.exponent - exponent);
  const quotient = divideRounded(top, bottom);
  const rest = top - quotient * bottom;
  const isOver = rest < 0n;
  const exact = { isNegative: dividend.isNegative !== isOver, digits: isOver ? -rest : rest, exponent };
  return { rest: toNumber(exact, 8), quotient };
}
