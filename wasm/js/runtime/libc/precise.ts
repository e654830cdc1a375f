// The commonest functions of <math.h>, rounded to the nearest in all but the rarest cases, as glibc's are. An engine's
// may be a bit off: V8's `2 ** 0.5` is not `Math.SQRT2`. They work on sums of two doubles (Dekker, 1971), and leave
// arguments near the ends of the range to the engine.

type Pair = readonly [high: number, low: number];

const LN_2: Pair = [Math.LN2, 2.3190468138462996e-17];
const LOG2_E: Pair = [Math.LOG2E, 2.0355273740931033e-17];
const HALF_PI_PARTS = [Math.PI / 2, 6.123233995736766e-17, -1.4973849048591698e-33];
const MAX_EXPONENT = 960;
const MAX_ANGLE = 2 ** 40;
/** In a series, the terms after these are so small that plain doubles do. */
const PAIRED_TERMS = 4;

function sum(a: number, b: number): Pair {
  const high = a + b;
  const fromB = high - a;
  return [high, a - (high - fromB) + (b - fromB)];
}

function upperHalf(x: number): number {
  const spread = x * (2 ** 27 + 1);
  return spread - (spread - x);
}

function product(a: number, b: number): Pair {
  const aUp = upperHalf(a);
  const bUp = upperHalf(b);
  const aDown = a - aUp;
  const bDown = b - bUp;
  return [a * b, aUp * bUp - a * b + aUp * bDown + aDown * bUp + aDown * bDown];
}

const corrected = (rough: Pair, correction: number) => sum(rough[0], rough[1] + correction);
const add = (a: Pair, b: Pair) => corrected(sum(a[0], b[0]), a[1] + b[1]);
const multiply = (a: Pair, b: Pair) => corrected(product(a[0], b[0]), a[0] * b[1] + a[1] * b[0]);

function divide(a: Pair, b: Pair): Pair {
  const rough = a[0] / b[0];
  return sum(rough, add(a, multiply([-rough, 0], b))[0] / b[0]);
}

const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));

/** The power series whose nth coefficient is one over `divisor(n)`. */
function series(terms: number, divisor: (n: number) => number): (x: Pair) => Pair {
  const coefficients = Array.from({ length: terms }, (_, n) => divide([1, 0], [divisor(n), 0])).reverse();
  const plain = coefficients.slice(0, -PAIRED_TERMS).map(([high]) => high);
  const paired = coefficients.slice(-PAIRED_TERMS);
  return (x) => {
    let tail = 0;
    for (const coefficient of plain) tail = tail * x[0] + coefficient;
    let total: Pair = [tail, 0];
    for (const coefficient of paired) total = add(coefficient, multiply(total, x));
    return total;
  };
}

const exponential = series(17, factorial);
/** These three take the square of their argument. */
const cosine = series(11, (n) => (-1) ** n * factorial(2 * n));
const sineOverAngle = series(11, (n) => (-1) ** n * factorial(2 * n + 1));
const areaTangentOverArgument = series(15, (n) => 2 * n + 1);

function twoTo(power: Pair): number {
  const whole = Math.round(power[0]);
  return exponential(multiply(add(power, [-whole, 0]), LN_2))[0] * 2 ** whole;
}

function binaryLogarithm(x: number): Pair {
  const whole = Math.round(Math.log2(x));
  const nearOne = x * 2 ** -whole;
  const ratio = divide([nearOne - 1, 0], sum(nearOne, 1));
  const half = multiply(ratio, areaTangentOverArgument(multiply(ratio, ratio)));
  return add([whole, 0], multiply(add(half, half), LOG2_E));
}

/** The sine of an angle that is first turned on by so many right angles. */
function turnedSine(x: number, turns: number): number {
  const quarters = Math.round(x / (Math.PI / 2));
  let rest: Pair = [x, 0];
  for (const part of HALF_PI_PARTS) {
    const taken = product(-quarters, part);
    rest = add(add(rest, [taken[0], 0]), [taken[1], 0]);
  }
  const square = multiply(rest, rest);
  const quadrant = ((quarters % 4) + 4 + turns) % 4;
  const [size] = quadrant % 2 === 0 ? multiply(rest, sineOverAngle(square)) : cosine(square);
  return quadrant < 2 ? size : -size;
}

const isMiddling = (x: number) => x > 2 ** -MAX_EXPONENT && x < 2 ** MAX_EXPONENT;
const isPlainAngle = (x: number) => isMiddling(Math.abs(x)) && Math.abs(x) < MAX_ANGLE;

export const sin = (x: number) => (isPlainAngle(x) ? turnedSine(x, 0) : Math.sin(x));
export const cos = (x: number) => (isPlainAngle(x) ? turnedSine(x, 1) : Math.cos(x));
export const exp2 = (x: number) => (Math.abs(x) < MAX_EXPONENT ? twoTo([x, 0]) : 2 ** x);
export const exp = (x: number) =>
  Math.abs(x) < MAX_EXPONENT * Math.LN2 ? twoTo(multiply([x, 0], LOG2_E)) : Math.exp(x);
export const log2 = (x: number) => (isMiddling(x) ? binaryLogarithm(x)[0] : Math.log2(x));
export const log = (x: number) => (isMiddling(x) ? multiply(binaryLogarithm(x), LN_2)[0] : Math.log(x));

export function pow(x: number, y: number): number {
  if (x === 1 || (x === -1 && Math.abs(y) === Infinity)) return 1;
  const rough = x ** y;
  if (![x, y, rough].every((own) => isMiddling(Math.abs(own)))) return rough;
  return Math.sign(rough) * twoTo(multiply([y, 0], binaryLogarithm(Math.abs(x))));
}
