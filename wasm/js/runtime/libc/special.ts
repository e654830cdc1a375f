// The gamma and error functions, which JavaScript's `Math` lacks. The series are from Abramowitz and Stegun (A&S).

const ONE_LESS_EULER_GAMMA = 0.42278433509846713;
const TWO_OVER_ROOT_PI = 1.1283791670955126;
const HALF_LOG_TWO_PI = 0.9189385332046728;
/** Past this, the gamma function overflows on the right and underflows on the left. */
const GAMMA_REACH = 200;
/** From here on, three terms of Stirling's series are exact to a double. */
const STIRLING_START = 100;

/** ζ(k) - 1: the terms below 200, and the rest by Euler and Maclaurin's formula. */
function zetaLessOne(k: number): number {
  const end = 200;
  let sum = end ** -k * (end / (k - 1) + 1 / 2 + k / (12 * end) - (k * (k + 1) * (k + 2)) / (720 * end ** 3));
  for (let n = end - 1; n >= 2; n--) sum += n ** -k;
  return sum;
}

let coefficients: number[] | undefined;

/** ln Γ(2 + z) for |z| ≤ 1/2, by A&S 6.1.33. */
function logGammaNearTwo(z: number): number {
  coefficients ??= Array.from({ length: 28 }, (_, index) => zetaLessOne(index + 2) / (index + 2));
  return z * (ONE_LESS_EULER_GAMMA + z * coefficients.reduceRight((sum, coefficient) => coefficient - z * sum, 0));
}

export const isGammaPole = (x: number): boolean => x <= 0 && Number.isInteger(x);
export const gammaSign = (x: number): number =>
  Object.is(x, -0) || (!isGammaPole(x) && Math.floor(x) % 2 === -1) ? -1 : 1;

function factorial(count: number): number {
  let product = 1n;
  for (let factor = 2n; factor <= count; factor++) product *= factor;
  return Number(product);
}

export function gamma(x: number): number {
  if (x === 0) return 1 / x;
  if (isGammaPole(x) || x === -Infinity) return NaN;
  if (Math.abs(x) > GAMMA_REACH) return x > 0 ? Infinity : gammaSign(x) * 0;
  if (Number.isInteger(x)) return factorial(x - 1);
  // Γ(x + 1) = x Γ(x) leads from near 2 to anywhere.
  const whole = Math.round(x);
  const z = x - whole;
  let value = Math.exp(logGammaNearTwo(z));
  for (let step = 2; step < whole; step++) value *= z + step;
  for (let step = 1; step >= whole; step--) value /= z + step;
  return value;
}

/** ln |Γ(x)|. */
export function logGamma(x: number): number {
  if (isGammaPole(x) || !Number.isFinite(x)) return Infinity;
  if (x >= STIRLING_START) {
    // A&S 6.1.41.
    const correction = (1 / 12 - (1 / 360 - 1 / (1260 * x * x)) / (x * x)) / x;
    return (x - 0.5) * (Math.log(x) - 1) + (HALF_LOG_TWO_PI - 0.5 + correction);
  }
  const whole = Math.round(x);
  const z = x - whole;
  // Γ(x) Γ(1 - x) = π / sin πx.
  if (x <= -STIRLING_START) return Math.log(Math.PI / Math.abs(Math.sin(Math.PI * z))) - logGamma(1 - x);
  // The logarithm of Γ itself would lose digits near 1 and 2, and overflow near 0.
  if (whole === 2) return logGammaNearTwo(z);
  if (whole === 1) return logGammaNearTwo(z) - Math.log1p(z);
  if (whole === 0) return logGammaNearTwo(z) - Math.log1p(z) - Math.log(Math.abs(z));
  return Math.log(Math.abs(gamma(x)));
}

export function erf(x: number): number {
  if (Math.abs(x) >= 1) return Math.sign(x) * (1 - erfc(Math.abs(x)));
  // A&S 7.1.5.
  let sum = 0;
  for (let n = 20; n >= 1; n--) sum = ((-x * x) / n) * (1 / (2 * n + 1) + sum);
  return TWO_OVER_ROOT_PI * (1 + sum) * x;
}

export function erfc(x: number): number {
  if (x < 0.5) return 1 - erf(x);
  if (x > 28) return 0;
  // The continued fraction A&S 7.1.14, which converges more slowly for a smaller x.
  let fraction = x;
  for (let n = Math.ceil(15 + 220 / (x * x)); n >= 1; n--) fraction = x + n / 2 / fraction;
  // The square of the first half of x's digits is exact.
  const high = Math.fround(x);
  return (TWO_OVER_ROOT_PI / 2 / fraction) * Math.exp((high - x) * (high + x)) * Math.exp(-high * high);
}
