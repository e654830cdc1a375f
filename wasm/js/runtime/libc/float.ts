// Floats as exact numbers, for what must be rounded only once.

/** `digits * 2 ** exponent`, exactly. */
export interface Float {
  isNegative: boolean;
  special?: "inf" | "nan";
  digits: bigint;
  exponent: number;
  /** How many of the digits' bits follow the binary point. */
  fractionBits: number;
}

export function unpack(bits: bigint, fractionBits: number, exponentBits: number): Float {
  const fraction = BigInt.asUintN(fractionBits, bits);
  const field = Number(BigInt.asUintN(exponentBits, bits >> BigInt(fractionBits)));
  return {
    isNegative: bits >> BigInt(fractionBits + exponentBits) !== 0n,
    special: field < 2 ** exponentBits - 1 ? undefined : fraction === 0n ? "inf" : "nan",
    digits: field === 0 ? fraction : fraction | (1n << BigInt(fractionBits)),
    exponent: Math.max(field, 1) - (2 ** (exponentBits - 1) - 1) - fractionBits,
    fractionBits,
  };
}

/** To nearest, ties to even. */
export function divideRounded(top: bigint, bottom: bigint): bigint {
  const [quotient, twiceRest] = [top / bottom, 2n * (top % bottom)];
  return twiceRest > bottom || (twiceRest === bottom && quotient % 2n === 1n) ? quotient + 1n : quotient;
}

/** `value * 2 ** power`, in steps that cannot overflow by themselves. */
export function scaleByPowerOfTwo(value: number, power: number): number {
  const clamped = Math.max(-2200, Math.min(2200, power));
  const third = Math.trunc(clamped / 3);
  return value * 2 ** third * 2 ** third * 2 ** (clamped - 2 * third);
}

/** `x * y + z`, rounded once to a float of this size. */
export function fusedMultiplyAdd(x: number, y: number, z: number, bytes: 4 | 8): number {
  if (![x, y].every((factor) => Number.isFinite(factor) && factor !== 0)) return x * y + z;
  if (!Number.isFinite(z)) return z;
  const exact = (value: number) => {
    const { digits, exponent } = unpack(new BigUint64Array(Float64Array.of(value).buffer)[0] ?? 0n, 52, 11);
    return { digits: value < 0 ? -digits : digits, exponent };
  };
  const [a, b, c] = [exact(x), exact(y), exact(z)];
  const low = Math.min(a.exponent + b.exponent, c.exponent);
  const sum = ((a.digits * b.digits) << BigInt(a.exponent + b.exponent - low)) + (c.digits << BigInt(c.exponent - low));
  const size = sum < 0n ? -sum : sum;
  const [precision, least] = bytes === 4 ? [24, -149] : [53, -1074];
  const dropped = Math.max(0, size.toString(2).length - precision, least - low);
  return (sum < 0n ? -1 : 1) * scaleByPowerOfTwo(Number(divideRounded(size, 1n << BigInt(dropped))), low + dropped);
}
