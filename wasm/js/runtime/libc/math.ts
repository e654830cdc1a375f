// <math.h>, mostly on JavaScript's `Math`. A `float` is computed as a `double` and then rounded.

import {
  bitLength,
  divideToNearest,
  exactly,
  fromBits,
  fusedMultiplyAdd,
  hasSign,
  scaleByPowerOfTwo,
  toBits,
  withSign,
} from "./float.js";
import * as precise from "./precise.js";
import type { Functions, Process } from "./process.js";
import { erf, erfc, gamma, gammaSign, logGamma } from "./special.js";
import { INT_MAX } from "./system.js";

type Real = (...args: number[]) => number;

const SAME_IN_C = [
  ...["sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh"],
  ...["exp", "expm1", "log", "log2", "log10", "log1p", "sqrt", "cbrt", "floor", "ceil", "trunc"],
] as const;

/** With finite arguments, of which the first is not 0, these give 0 only by underflow. */
const NEVER_ZERO = ["exp", "exp2", "exp10", "pow", "ldexp", "scalbn", "scalbln", "erfc", "tgamma", "atan2"];
/** Outside their domain, glibc has these return a positive NaN, and the rest the processor's own. */
const POSITIVE_WHEN_INVALID = ["asin", "acos", "log10", "tgamma"];
const LEAST_NORMAL = { 4: 2 ** -126, 8: 2 ** -1022 };

const copysign = (x: number, y: number) => withSign(x, hasSign(y));
const round = (x: number) => (x < 0 ? -Math.round(-x) : Math.round(x));
const rint = (x: number) => copysign(Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : round(x), x);
const isOrdinary = (x: number) => x !== 0 && Number.isFinite(x);

function logb(x: number): number {
  if (!isOrdinary(x)) return x === 0 ? -Infinity : Math.abs(x);
  const { digits, exponent } = exactly(x);
  return exponent + bitLength(digits) - 1;
}

function remainder(x: number, y: number): number {
  return isOrdinary(x) && isOrdinary(y) ? divideToNearest(x, y).rest : x % y;
}

export function classify(x: number, bytes: 4 | 8): "nan" | "infinite" | "zero" | "subnormal" | "normal" {
  if (!Number.isFinite(x)) return Number.isNaN(x) ? "nan" : "infinite";
  if (x === 0) return "zero";
  return Math.abs(x) < LEAST_NORMAL[bytes] ? "subnormal" : "normal";
}

/** The functions of numbers alone, which share their rules for NaNs and `errno`. */
const REALS: Record<string, Real> = {
  ...Object.fromEntries(SAME_IN_C.map((name) => [name, Math[name]])),
  round,
  rint,
  remainder,
  erf,
  erfc,
  nearbyint: rint,
  roundeven: rint,
  ldexp: scaleByPowerOfTwo,
  scalbn: scaleByPowerOfTwo,
  scalbln: scaleByPowerOfTwo,
  tgamma: gamma,
  hypot: Math.hypot,
  exp2: (x) => 2 ** x,
  // The engine's own power is not always the nearest to a whole power of ten.
  exp10: (x) => (Number.isInteger(x) && Math.abs(x) < 400 ? Number(`1e${x}`) : precise.pow(10, x)),
  fmod: (x, y) => x % y,
  pow: precise.pow,
  fdim: (x, y) => (x <= y ? 0 : x - y),
};

/** Rounds a function's result, passes a NaN argument on with its sign, and reports errors as C says. */
function checked(process: Process, bytes: 4 | 8, name: string, compute: Real): Real {
  const isNeverZero = NEVER_ZERO.includes(name);
  const isInvalidNegative = process.system.makesNegativeNaNs && !POSITIVE_WHEN_INVALID.includes(name);
  return (...args) => {
    const result = bytes === 4 ? Math.fround(compute(...args)) : compute(...args);
    if (isOrdinary(result)) return result;
    if (Number.isNaN(result)) return args.find(Number.isNaN) ?? process.fail("EDOM", withSign(NaN, isInvalidNegative));
    const isOutOfRange = result !== 0 || (isNeverZero && args[0] !== 0);
    return isOutOfRange && args.every(Number.isFinite) ? process.fail("ERANGE", result) : result;
  };
}

function ofWidth(process: Process, bytes: 4 | 8): Functions {
  const real = (name: string, compute: Real) => checked(process, bytes, name, compute);
  /** What does not fit becomes the least value, as on x86. */
  const toInteger = (nearest: Real, integerBytes: number) => {
    const bound = 2 ** (8 * integerBytes - 1);
    return (x: number) => (Math.abs(nearest(x)) < bound ? nearest(x) : -bound);
  };
  const checkedRemainder = real("remainder", remainder);
  const checkedLogGamma = real("lgamma", (x) => (Number.isNaN(x) ? x : logGamma(x)));
  // The engine's doubles are near enough to make floats of, and quicker.
  const reals = bytes === 4 ? REALS : { ...REALS, ...precise };
  const { sin, cos } = bytes === 4 ? Math : precise;
  const checkedSin = real("sin", sin);
  const checkedCos = real("cos", cos);
  const lgamma_r = (x: number, sign: number) => {
    process.storeWord(sign, gammaSign(x));
    return checkedLogGamma(x);
  };
  return {
    ...Object.fromEntries(Object.entries(reals).map(([name, compute]) => [name, real(name, compute)])),
    copysign,
    lgamma_r,
    lgamma: (x: number) => lgamma_r(x, process.signgam),
    logb: (x: number) => (Number.isNaN(x) ? x : logb(x)),
    fabs: (x: number) => withSign(x, false),
    nan: () => withSign(NaN, false),
    lround: toInteger(round, process.system.longBytes),
    llround: toInteger(round, 8),
    lrint: toInteger(rint, process.system.longBytes),
    llrint: toInteger(rint, 8),
    fmin: (x: number, y: number) => (Number.isNaN(y) || x < y ? x : y),
    fmax: (x: number, y: number) => (Number.isNaN(y) || x > y ? x : y),
    fma: (x: number, y: number, z: number) => fusedMultiplyAdd(x, y, z, bytes),
    __isnan: Number.isNaN,
    __signbit: hasSign,
    ilogb(x: number) {
      if (isOrdinary(x)) return logb(x);
      return process.fail(
        "EDOM",
        Math.abs(x) === Infinity ? INT_MAX : process.system.ilogbOf[x === 0 ? "zero" : "nan"],
      );
    },
    nextafter(x: number, toward: number) {
      if (Number.isNaN(x) || Number.isNaN(toward)) return Number.isNaN(toward) ? toward : x;
      if (x === toward) return toward;
      if (x === 0) return copysign(fromBits(1n, bytes), toward);
      const isOutward = x > 0 ? toward > x : toward < x;
      const next = fromBits(toBits(x, bytes) + (isOutward ? 1n : -1n), bytes);
      return classify(next, bytes) === "normal" ? next : process.fail("ERANGE", next);
    },
    remquo(x: number, y: number, quotient: number) {
      // C asks for the last three bits.
      const low = isOrdinary(x) && isOrdinary(y) ? Number(divideToNearest(x, y).quotient % 8n) : 0;
      process.storeWord(quotient, hasSign(x) === hasSign(y) ? low : -low);
      return checkedRemainder(x, y);
    },
    frexp(x: number, exponent: number) {
      const power = isOrdinary(x) ? logb(x) + 1 : 0;
      process.storeWord(exponent, power);
      return scaleByPowerOfTwo(x, -power);
    },
    modf(x: number, whole: number) {
      process.storeFloat(whole, bytes, copysign(Math.trunc(x), x));
      return copysign(Math.abs(x) === Infinity ? 0 : x % 1, x);
    },
    sincos(x: number, sine: number, cosine: number) {
      process.storeFloat(sine, bytes, checkedSin(x));
      process.storeFloat(cosine, bytes, checkedCos(x));
    },
  };
}

/** The suffix for the type goes before that of a re-entrant form: `lgammaf_r`. */
function withSuffix(functions: Functions, suffix: string): Functions {
  const rows = Object.entries(functions).map(([name, compute]) => [name.replace(/(_r)?$/, `${suffix}$&`), compute]);
  return Object.fromEntries(rows) as Functions;
}

export function math(process: Process): Functions {
  const doubles = ofWidth(process, 8);
  return {
    ...doubles,
    ...withSuffix(ofWidth(process, 4), "f"),
    ...(process.system.longDoubleBytes === 8 && withSuffix(doubles, "l")),
  };
}
