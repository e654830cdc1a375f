// The contents of registers and memory, as text.

import type { MemoryPart } from "lowerdeck";

/** Of an array, or of bytes with no type. */
const MAX_ELEMENTS = 24;
/** The simulator maps nothing below this, and a smaller number is seldom an address. */
const LEAST_ADDRESS = 0x10_0000n;

export const hex = (value: bigint) => `0x${value.toString(16)}`;

function floatOf(bits: bigint, bytes: number): number {
  const view = new DataView(new ArrayBuffer(8));
  view.setBigUint64(0, bits, true);
  return bytes === 4 ? Number(view.getFloat32(0, true).toPrecision(7)) : view.getFloat64(0, true);
}

/** Small numbers are in decimal. One that fills just the low 32 bits is most likely an `int`. */
export function generalText(value: bigint, bits: number): string {
  const signed = BigInt.asIntN(bits, value);
  const low = BigInt.asIntN(32, value);
  if (signed < LEAST_ADDRESS && signed > -LEAST_ADDRESS) return String(signed);
  return value >> 32n === 0n && low < 0n && low > -LEAST_ADDRESS ? `${hex(value)} (${low})` : hex(value);
}

/** With what it would be as one float, where it could be one. */
export function vectorText(value: bigint): string {
  if (value === 0n || value >> 64n !== 0n) return hex(value);
  return `${hex(value)} (${floatOf(value, value >> 32n === 0n ? 4 : 8)})`;
}

const numberIn = (bytes: Uint8Array) => bytes.reduceRight((number, byte) => (number << 8n) | BigInt(byte), 0n);

function scalarText(bytes: Uint8Array, format: MemoryPart["format"]): string {
  const value = numberIn(bytes);
  if (format === "integer") return String(BigInt.asIntN(8 * bytes.length, value));
  return format === "float" && (bytes.length === 4 || bytes.length === 8)
    ? String(floatOf(value, bytes.length))
    : hex(value);
}

const isPrintable = (byte: number) => byte >= 32 && byte < 127;

export function partText(part: MemoryPart, read: (address: bigint, length: number) => Uint8Array): string {
  const { kind, address, size, format, lengths } = part;
  const count = lengths.reduce((product, length) => product * length, 1);
  const isWord = kind !== "heap" && (size === 4 || size === 8) && count === 1;
  if (count === 0) return "";
  if (format === "bytes" && isWord) return generalText(numberIn(read(address, size)), 8 * size);
  const each = format === "bytes" ? 1 : size / count;
  const bytes = read(address, Math.min(size, each * MAX_ELEMENTS));
  const more = bytes.length < size ? " …" : "";
  if (format === "bytes") return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(" ") + more;
  if (lengths.length === 0) return scalarText(bytes, format);
  const string = bytes.subarray(0, bytes.includes(0) ? bytes.indexOf(0) : bytes.length);
  const isText = each === 1 && string.length > 0 && string.every(isPrintable);
  if (isText) return JSON.stringify(String.fromCharCode(...string)) + (bytes.includes(0) ? "" : more);
  const element = (_: unknown, index: number) => scalarText(bytes.subarray(index * each, (index + 1) * each), format);
  return Array.from({ length: bytes.length / each }, element).join(", ") + more;
}
