// <math.h> for `double` and `float`, on JavaScript's `Math`. Its last digit may differ from the system library's.

import { fusedMultiplyAdd, scaleByPowerOfTwo } from "./float.js";
import type { Functions, Process } from "./process.js";

const SAME_IN_C = [
  ...["sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh"],
  ...["exp", "expm1", "log", "log2", "log10", "log1p", "sqrt", "cbrt", "hypot", "floor", "ceil", "trunc"],
] as const;

const isNegative = (x: number) => x < 0 || Object.is(x, -0);
const copysign = (x: number, y: number) => (isNegative(y) ? -Math.abs(x) : Math.abs(x));
const round = (x: number) => copysign(Math.round(Math.abs(x)), x);
const rint = (x: number) => copysign(Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : round(x), x);

function exponentOf(x: number): number {
  if (x === 0 || !Number.isFinite(x)) return 0;
  const guess = Math.floor(Math.log2(Math.abs(x)));
  const size = Math.abs(scaleByPowerOfTwo(x, -guess));
  return guess + (size >= 2 ? 2 : size >= 1 ? 1 : 0);
}

export function math(process: Process): Functions {
  /** Sets `errno` where finite arguments give no finite result. */
  const checked =
    (compute: (...args: number[]) => number) =>
    (...args: number[]) => {
      const result = compute(...args);
      if (Number.isFinite(result) || !args.every(Number.isFinite)) return result;
      return process.fail(Number.isNaN(result) ? "EDOM" : "ERANGE", result);
    };
  const ofWidth = (bytes: 4 | 8): Functions => ({
    ...Object.fromEntries(SAME_IN_C.map((name) => [name, checked(Math[name])])),
    copysign,
    round,
    rint,
    fabs: Math.abs,
    nearbyint: rint,
    roundeven: rint,
    lround: round,
    llround: round,
    lrint: rint,
    llrint: rint,
    ldexp: checked(scaleByPowerOfTwo),
    scalbn: checked(scaleByPowerOfTwo),
    exp2: checked((x) => 2 ** x),
    exp10: checked((x) => 10 ** x),
    fmod: checked((x, y) => x % y),
    pow: checked((x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y)),
    fmin: (x: number, y: number) => (Number.isNaN(y) || x < y ? x : y),
    fmax: (x: number, y: number) => (Number.isNaN(y) || x > y ? x : y),
    fma: (x: number, y: number, z: number) => fusedMultiplyAdd(x, y, z, bytes),
    fdim: (x: number, y: number) => (x <= y ? 0 : x - y),
    frexp(x: number, exponent: number) {
      process.storeWord(exponent, exponentOf(x));
      return scaleByPowerOfTwo(x, -exponentOf(x));
    },
    modf(x: number, whole: number) {
      process.storeFloat(whole, bytes, Math.trunc(x));
      return copysign(Math.abs(x) === Infinity ? 0 : x % 1, x);
    },
    sincos(x: number, sine: number, cosine: number) {
      process.storeFloat(sine, bytes, Math.sin(x));
      process.storeFloat(cosine, bytes, Math.cos(x));
    },
  });
  // Returning a `float` rounds the result.
  const singles = Object.entries(ofWidth(4)).map(([name, compute]) => [`${name}f`, compute]);
  return { ...ofWidth(8), ...(Object.fromEntries(singles) as Functions) };
}
