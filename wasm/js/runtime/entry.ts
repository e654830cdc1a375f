// Turns the `args` of `run` into the values that an entry takes, by the IR types of its parameters.

import { fromBits } from "./libc/float.js";
import { readFloat } from "./libc/numerals.js";
import { Stop, type Process } from "./libc/process.js";
import { Input } from "./libc/streams.js";
import type { Entry, Signature } from "./program.js";
import type { Argument } from "./protocol.js";

interface Reader {
  /** What fits, for a message. */
  wanted: string;
  read(argument: Argument): number | bigint | undefined;
}

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", 0: "\0", "\\": "\\", "'": "'", '"': '"' };
const TYPES_OF_LETTERS: Record<string, string> = { i: "i32", I: "i64", f: "float", F: "double" };

function wholeNumberIn(text: string): bigint | undefined {
  if (text === "true" || text === "false") return BigInt(text === "true");
  const [, sign, digits] = /^([-+]?)(0x[\da-f]+|0b[01]+|\d+)$/i.exec(text) ?? [];
  if (digits) return sign === "-" ? -BigInt(digits) : BigInt(digits);
  const [, escaped, plain] = /^'(?:\\(.)|([ -[\]-~]))'$/.exec(text) ?? [];
  const character = escaped ? ESCAPES[escaped] : plain;
  return character === undefined ? undefined : BigInt(character.charCodeAt(0));
}

function wholeNumberOf(argument: Argument): bigint | undefined {
  if (typeof argument === "string") return wholeNumberIn(argument.trim());
  const isWhole = typeof argument === "bigint" || typeof argument === "boolean" || Number.isInteger(argument);
  return isWhole ? BigInt(argument) : undefined;
}

/** The IR's integers have no sign, so both ranges fit. */
function integerReader(bits: number): Reader {
  const least = -(1n << BigInt(bits - 1));
  const most = (1n << BigInt(bits)) - 1n;
  return {
    wanted: bits === 1 ? "`true` or `false`" : `a whole number from ${least} to ${most}`,
    read(argument) {
      const value = wholeNumberOf(argument);
      return value !== undefined && value >= least && value <= most ? value : undefined;
    },
  };
}

function floatReader(bytes: 4 | 8): Reader {
  return {
    wanted: "a number such as 1.5",
    read(argument) {
      if (typeof argument === "number") return argument;
      const input = new Input(String(argument).trim());
      const rounded = readFloat(input, bytes);
      const isWhole = /^f?$/i.test(input.take(Infinity));
      return rounded && isWhole ? fromBits(rounded.bits, bytes) : undefined;
    },
  };
}

function pointerReader(process: Process): Reader {
  const addresses = integerReader(32);
  return {
    wanted: "a string, or an address such as 0",
    read(argument) {
      if (typeof argument === "string") return process.newString(argument);
      return typeof argument === "boolean" ? undefined : addresses.read(argument);
    },
  };
}

function readerOf(process: Process, type: string): Reader | undefined {
  if (/^ptr\b/.test(type)) return pointerReader(process);
  if (type === "float" || type === "double") return floatReader(type === "float" ? 4 : 8);
  const bits = Number(/^i(\d+)$/.exec(type)?.[1]);
  return bits <= 64 ? integerReader(bits) : undefined;
}

/** Version 1 of the custom section has only wasm's types, in which any integer may be a pointer. */
function guessEntry(letters: string, args: readonly Argument[]): Entry {
  const params = Array.from(letters, (letter, index) => {
    const isPointer = typeof args[index] === "string" && "iI".includes(letter);
    return { type: isPointer ? "ptr" : (TYPES_OF_LETTERS[letter] ?? letter), passing: "" };
  });
  return { result: { type: "", passing: "" }, params };
}

const shown = (argument: Argument) => (typeof argument === "string" ? JSON.stringify(argument) : String(argument));

/** @throws {Stop} If the entry cannot be called with these. */
export function readArguments(
  process: Process,
  name: string,
  signature: Pick<Signature, "params">,
  entry: Entry | undefined,
  args: readonly Argument[],
): (number | bigint)[] {
  const letters = signature.params.replace(".", "");
  const { params, result } = entry ?? guessEntry(letters, args);
  const refuse = (problem: string, ...notes: string[]): never => {
    throw new Stop({ id: "usage", text: `\`@${name}\` ${problem}`, notes });
  };
  const refuseType = (problem: string) =>
    refuse(
      problem,
      "call it from a function that takes and returns only pointers, floats and integers of up to 64 bits",
    );
  const readers = params.map(({ type, passing }) => {
    if (passing === "byval" || passing === "sret") return refuseType(`has a \`${passing}\` parameter`);
    return readerOf(process, type) ?? refuseType(`takes a value of type \`${type}\`, which \`run\` cannot pass`);
  });
  // A result that wasm has no type for is written through one more parameter.
  if (letters.length !== params.length) refuseType(`returns \`${result.type}\`, which \`run\` cannot give back`);
  if (args.length !== params.length) {
    refuse(`takes ${params.length} argument${params.length === 1 ? "" : "s"}, but \`args\` has ${args.length}`);
  }
  return args.map((argument, index) => {
    const reader = readers[index];
    const parameter = `argument ${index + 1}, of type \`${params[index]?.type}\``;
    return reader?.read(argument) ?? refuse(`needs ${reader?.wanted} for ${parameter}, but got ${shown(argument)}`);
  });
}
