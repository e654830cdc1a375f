// The routines that compilers call to multiply and divide complex numbers. C17, annex G.5.1, says which results are
// infinite although a part of the plain formula is not a number.

import type { Functions, Process } from "./process.js";

type Complex = [real: number, imaginary: number];

const isInfinite = (z: Complex) => z.some((part) => Math.abs(part) === Infinity);
const isLost = (z: Complex) => z.every(Number.isNaN);
const withSignOf = (size: number, model: number) => (model < 0 || Object.is(model, -0) ? -size : size);
const each = (z: Complex, change: (part: number) => number) => z.map(change) as Complex;

/** Which way an infinite number lies. */
const direction = (z: Complex) => each(z, (part) => withSignOf(Number(Math.abs(part) === Infinity), part));
const product = ([a, b]: Complex, [c, d]: Complex): Complex => [a * c - b * d, a * d + b * c];

function multiply(z: Complex, w: Complex): Complex {
  const plain = product(z, w);
  const overflows = z.some((left) => isInfinite(each(w, (right) => left * right)));
  if (!isLost(plain) || !(isInfinite(z) || isInfinite(w) || overflows)) return plain;
  const tamed = (z: Complex) => (isInfinite(z) ? direction(z) : each(z, (part) => (Number.isNaN(part) ? 0 : part)));
  return each(product(tamed(z), tamed(w)), (part) => Infinity * part);
}

/** By Smith's method, which does not square the divisor. */
function quotient([a, b]: Complex, [c, d]: Complex): Complex {
  if (Math.abs(c) < Math.abs(d)) return quotient([b, -a], [d, -c]);
  const ratio = d / c;
  const divisor = d * ratio + c;
  return [(b * ratio + a) / divisor, (b - a * ratio) / divisor];
}

function divide(z: Complex, w: Complex): Complex {
  const plain = quotient(z, w);
  const conjugate = ([real, imaginary]: Complex): Complex => [real, -imaginary];
  if (!isLost(plain)) return plain;
  if (w.every((part) => part === 0) && !isLost(z)) return each(z, (part) => withSignOf(Infinity, w[0]) * part);
  if (isInfinite(z) && w.every(Number.isFinite)) {
    return each(product(direction(z), conjugate(w)), (part) => Infinity * part);
  }
  if (isInfinite(w) && z.every(Number.isFinite)) return each(product(z, conjugate(direction(w))), (part) => 0 * part);
  return plain;
}

export function complex(process: Process): Functions {
  const routine =
    (operate: typeof multiply, bytes: 4 | 8) => (result: number, a: number, b: number, c: number, d?: number) => {
      if (d === undefined) throw new WebAssembly.RuntimeError("this ABI's complex results are not supported");
      operate([a, b], [c, d]).forEach((part, index) => process.storeFloat(result + index * bytes, bytes, part));
    };
  return {
    __muldc3: routine(multiply, 8),
    __mulsc3: routine(multiply, 4),
    __divdc3: routine(divide, 8),
    __divsc3: routine(divide, 4),
  };
}
