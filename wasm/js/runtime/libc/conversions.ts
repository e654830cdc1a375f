// The `strto*` and `ato*` families.

import { fromBits } from "./float.js";
import { readFloat, readInteger, saturate } from "./numerals.js";
import type { Functions, Process } from "./process.js";
import { Input } from "./streams.js";

export function conversions(process: Process): Functions {
  function read<T>(address: number, end: number, parse: (input: Input) => T | undefined): T | undefined {
    // Only the first word is copied, since a program may walk along a long string.
    let length = 0;
    const next = () => process.byteAt(address + length);
    while (next() === 32 || (next() >= 9 && next() <= 13)) length++;
    while (/[\w+\-.()]/.test(String.fromCharCode(next()))) length++;
    const input = new Input(process.string(address, length));
    input.skipSpace();
    const value = parse(input);
    if (end !== 0) process.storePointer(end, address + (value === undefined ? 0 : input.place));
    return value;
  }
  const integer = (bytes: number, isSigned: boolean) => (address: number, end: number, base: number) => {
    if (base < 0 || base === 1 || base > 36) return process.fail("EINVAL", 0n);
    const value = read(address, end, (input) => readInteger(input, base));
    return saturate(process, value ?? 0n, bytes, isSigned);
  };
  const float = (bytes: 4 | 8) => (address: number, end: number) => {
    const rounded = read(address, end, (input) => readFloat(input, bytes));
    if (rounded?.isOutOfRange) process.setError("ERANGE");
    return fromBits(rounded?.bits ?? 0n, bytes);
  };
  const { longBytes, longDoubleBytes } = process.system;
  const strtol = integer(longBytes, true);
  const strtoll = integer(8, true);
  const strtoull = integer(8, false);
  const strtod = float(8);
  return {
    strtol,
    strtoul: integer(longBytes, false),
    strtoll,
    strtoull,
    strtoimax: strtoll,
    strtoumax: strtoull,
    strtod,
    strtof: float(4),
    ...(longDoubleBytes === 8 && { strtold: strtod }),
    atoi: (text: number) => strtol(text, 0, 10),
    atol: (text: number) => strtol(text, 0, 10),
    atoll: (text: number) => strtoll(text, 0, 10),
    atof: (text: number) => strtod(text, 0),
  };
}
