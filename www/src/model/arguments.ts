// Reads what the user typed as a program's command line, or as a function's arguments.

import type { FunctionOutline } from "lowerdeck";
import { counted } from "./collections";

type Value = string | number | bigint;
type Parameter = FunctionOutline["params"][number];

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", 0: "\0" };
const WORDS: Record<string, bigint> = { true: 1n, false: 0n };
const FLOAT_WORDS: Record<string, number> = { inf: Infinity, infinity: Infinity, nan: NaN };

const unescaped = (text: string) => text.replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? letter);

/** Splits at spaces, except within double quotes. */
export const readCommandLine = (text: string) =>
  Array.from(text.matchAll(/"([^"]*)"|\S+/g), ([word, quoted]) => quoted ?? word);

function readInteger(word: string, bits: number): bigint | undefined {
  const [, sign, digits] = /^([-+]?)(0x[\da-f]+|0b[01]+|\d+)$/i.exec(word) ?? [];
  const [, character] = /^'(\\.|[ -~])'$/.exec(word) ?? [];
  let value = Object.hasOwn(WORDS, word) ? WORDS[word] : undefined;
  if (digits) value = sign === "-" ? -BigInt(digits) : BigInt(digits);
  if (character) value = BigInt(unescaped(character).charCodeAt(0));
  // The IR's integers have no sign, so both ranges fit.
  const fits = value !== undefined && (BigInt.asIntN(bits, value) === value || BigInt.asUintN(bits, value) === value);
  return fits ? value : undefined;
}

function readFloat(word: string): number | undefined {
  const [, sign, name] = /^([-+]?)(inf|infinity|nan)$/.exec(word.toLowerCase()) ?? [];
  if (name) return (sign === "-" ? -1 : 1) * (FLOAT_WORDS[name] ?? NaN);
  const [, number] = /^([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)f?$/i.exec(word) ?? [];
  return number === undefined ? undefined : Number(number);
}

function readPointer(word: string): Value | undefined {
  const [, quoted] = /^"(.*)"$/.exec(word) ?? [];
  if (quoted !== undefined) return unescaped(quoted);
  if (word === "null" || word === "0") return 0n;
  // No other number is an address that the user could know.
  return /^[a-z_]/i.test(word) ? word : undefined;
}

/** How to read a value of a type, if the page can. */
function readerOf(type: string): { wanted: string; read: (word: string) => Value | undefined } | undefined {
  if (type === "ptr") return { wanted: "text in double quotes, or `null`", read: readPointer };
  if (type === "float" || type === "double") return { wanted: "a number such as `1.5`", read: readFloat };
  const bits = Number(/^i(\d+)$/.exec(type)?.[1] ?? Infinity);
  if (bits > 64) return undefined;
  const range = `a whole number from ${-(1n << BigInt(bits - 1))} to ${(1n << BigInt(bits)) - 1n}`;
  return { wanted: bits === 1 ? "`true` or `false`" : range, read: (word) => readInteger(word, bits) };
}

export const isScalar = (type: string) => readerOf(type) !== undefined;

export const signatureOf = (params: Parameter[]) => params.map(({ type, name }) => `${type} ${name}`).join(", ");

/** Commas split too. Throws an error that says what does not fit. */
export function readArguments(text: string, name: string, params: Parameter[]): Value[] {
  const words = text.match(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|[^\s,]+/g) ?? [];
  if (words.length !== params.length) {
    const taken =
      params.length === 0 ? "no arguments" : `${counted(params.length, "argument")}, \`${signatureOf(params)}\``;
    throw new Error(`\`@${name}\` takes ${taken}, but the Arguments field has ${words.length}`);
  }
  return params.map((param, index) => {
    const word = words[index] ?? "";
    const reader = readerOf(param.type);
    const value = reader?.read(word);
    if (value === undefined) throw new Error(`\`${signatureOf([param])}\` takes ${reader?.wanted}, not \`${word}\``);
    return value;
  });
}
