// The state of a running program, and access to its memory. Text is kept as one character for each byte.

import { PAGE_BYTES, STACK_BYTES, coerce, type Dialect, type Program } from "../program.js";
import type { Failure, Job, Report } from "../protocol.js";
import { errorNumber, errorText, type ErrorName } from "./errors.js";
import { Heap } from "./heap.js";
import { Streams } from "./streams.js";
import { systemOf, type System } from "./system.js";

/** Thrown by `exit` and its relatives. */
export class Exit {
  constructor(readonly code: number) {}
}

/** Ends the program with a failure. It is an `Error` for the sake of its stack, which gives the line. */
export class Stop extends Error {
  constructor(readonly failure: Failure) {
    super(failure.text);
  }
}

/** C functions by name. They get numbers, and their results are converted to what the import returns. */
export type Functions = Record<string, (...args: never[]) => number | bigint | boolean | void>;

/** Calls one of the library's functions by its plain name. */
export type Delegate = (name: string, ...args: number[]) => number;

/** What a shell reports for a program that `SIGABRT` ended. */
const ABORTED = 134;

/** The library's own variables lie at the far end of the stack, since imports need addresses before memory exists. */
const FIRST_VARIABLE = 1024;

export const toText = (bytes: Uint8Array): string => {
  let text = "";
  for (let start = 0; start < bytes.length; start += 4096) {
    text += String.fromCharCode.apply(null, bytes.subarray(start, start + 4096) as unknown as number[]);
  }
  return text;
};

/** A `size_t`, which arrives as a signed number. */
export const size = (value: number): number => (value < 0 ? 2 ** 32 + Math.max(value, -(2 ** 31)) : value);

export class Process {
  readonly dialect: Dialect;
  readonly system: System;
  /** Any address below this is null, or null plus an offset. */
  readonly guardBytes: number;
  readonly streams: Streams;
  readonly heap = new Heap(this);
  readonly exitHandlers: (() => void)[] = [];
  readonly errno: number;
  readonly signgam: number;
  /** Whether the locale has more characters than ASCII. */
  usesUtf8 = false;
  #nextVariable: number;
  #exports: WebAssembly.Exports = {};
  #memory = new WebAssembly.Memory({ initial: 0 });
  #bytes = new Uint8Array(0);
  #view = new DataView(new ArrayBuffer(0));

  constructor(
    private readonly job: Job,
    program: Program,
    report: (report: Report) => void,
  ) {
    this.dialect = program.dialect;
    this.system = systemOf(program);
    this.guardBytes = program.guardBytes;
    this.#nextVariable = program.guardBytes + FIRST_VARIABLE;
    this.errno = this.reserve(4);
    this.signgam = this.reserve(4);
    this.streams = new Streams(toText(job.stdin), job.maxOutputBytes, report);
  }

  attach(exports: WebAssembly.Exports): void {
    this.#exports = exports;
    // Found by its type, since the input may define something else called `memory`.
    this.#memory = Object.values(exports).find((value) => value instanceof WebAssembly.Memory) ?? this.#memory;
    this.heap.end = this.#global("__heap_base");
    const destructors = exports["__wasm_call_dtors"];
    if (typeof destructors === "function") this.exitHandlers.push(destructors as () => void);
  }

  #global(name: string): number {
    return (this.#exports[name] as WebAssembly.Global | undefined)?.value ?? Infinity;
  }

  stackLeft(): number {
    return this.#global("__stack_pointer") - this.guardBytes;
  }

  /** Growing the memory empties the old views. */
  get bytes(): Uint8Array {
    if (this.#bytes.length === 0) {
      [this.#bytes, this.#view] = [new Uint8Array(this.#memory.buffer), new DataView(this.#memory.buffer)];
    }
    return this.#bytes;
  }

  /** Makes memory reach `end`. False if the machine has no more. */
  growTo(end: number): boolean {
    const limit = this.job.maxMemoryBytes;
    if (end > this.guardBytes + STACK_BYTES + limit)
      throw new Stop({ id: "limit", text: `over the memory limit of ${limit} bytes` });
    try {
      // Growing is slow, so it goes in steps of at least a megabyte.
      if (end > this.bytes.length) this.#memory.grow(Math.max(16, Math.ceil((end - this.bytes.length) / PAGE_BYTES)));
      return true;
    } catch {
      return false;
    }
  }

  /** The bytes at an address; traps as an instruction would if they are not all there. */
  slice(address: number, length: number): Uint8Array {
    if (length > 0 && address >= 0 && address < this.guardBytes) {
      throw new WebAssembly.RuntimeError("the C library was given a null pointer");
    }
    if (length > 0 && (address < 0 || address + length > this.bytes.length)) {
      throw new WebAssembly.RuntimeError("memory access out of bounds");
    }
    return this.bytes.subarray(address, address + length);
  }

  #at(address: number, length: number): DataView {
    if (address < this.guardBytes || address + length > this.bytes.length) this.slice(address, length);
    return this.#view;
  }

  /** An unsigned integer of 1, 2, 4, 8 or 16 bytes. */
  load(address: number, length: number): bigint {
    if (length === 16) return this.load(address, 8) | (this.load(address + 8, 8) << 64n);
    if (length === 4) return BigInt(this.loadWord(address));
    if (length === 8) return this.#at(address, 8).getBigUint64(address, true);
    return BigInt(this.slice(address, length).reduceRight((number, byte) => number * 256 + byte, 0));
  }

  store(address: number, length: number, value: bigint | number): void {
    const bits = BigInt(value);
    if (length === 8) return this.#at(address, 8).setBigUint64(address, bits, true);
    if (length === 4) return this.storeWord(address, Number(BigInt.asUintN(32, bits)));
    const bytes = this.slice(address, length);
    bytes.forEach((_, index) => (bytes[index] = Number((bits >> BigInt(8 * index)) & 0xffn)));
  }

  loadWord(address: number): number {
    return this.#at(address, 4).getUint32(address, true);
  }

  storeWord(address: number, value: number): void {
    this.#at(address, 4).setUint32(address, value, true);
  }

  storePointer(address: number, pointer: number): void {
    this.store(address, this.system.pointerBytes, pointer);
  }

  storeFloat(address: number, length: 4 | 8, value: number): void {
    this.#at(address, length)[length === 4 ? "setFloat32" : "setFloat64"](address, value, true);
  }

  /** The length of a string, counting no further than `limit`. */
  length(address: number, limit = Infinity): number {
    const bytes = this.bytes;
    let length = 0;
    if (address < this.guardBytes) this.slice(address, limit);
    while (length < limit && (bytes[address + length] ?? this.slice(address + length, 1)) !== 0) length++;
    return length;
  }

  string(address: number, limit = Infinity): string {
    return toText(this.slice(address, this.length(address, limit)));
  }

  /** Writes exactly these bytes, and returns the address. */
  write(address: number, text: string): number {
    const bytes = this.slice(address, text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    return address;
  }

  /** Copies bytes to the heap, with a zero after them. */
  duplicate(text: string): number {
    const address = this.heap.allocate(text.length + 1);
    return address && this.write(address, `${text}\0`);
  }

  newString(text: string): number {
    return this.duplicate(toText(new TextEncoder().encode(text)));
  }

  /** An array like `argv`. */
  newStrings(texts: readonly string[]): number {
    const array = this.heap.allocate((texts.length + 1) * this.system.pointerBytes);
    const pointers = [...texts.map((text) => this.newString(text)), 0];
    pointers.forEach((pointer, index) => this.storePointer(array + index * this.system.pointerBytes, pointer));
    return array;
  }

  /** Room for one of the library's own variables. */
  reserve(length: number): number {
    const address = this.#nextVariable;
    this.#nextVariable += Math.ceil(length / 16) * 16;
    return address;
  }

  errorNumber(name: ErrorName): number {
    return errorNumber(this.system.family, name);
  }

  setError(name: ErrorName): void {
    this.storeWord(this.errno, this.errorNumber(name));
  }

  /** Sets `errno`, and returns `result`. */
  fail<T>(name: ErrorName, result: T): T {
    this.setError(name);
    return result;
  }

  /** What `errno` says, in words. */
  lastError(): string {
    return errorText(this.system.family, this.loadWord(this.errno) | 0);
  }

  /** Ends the program as `abort` does, after writing to standard error. */
  abort(message = ""): never {
    this.streams.write(2, message);
    throw new Exit(ABORTED);
  }

  /** The program's function at a pointer, for arguments that are pointers. */
  callback(pointer: number): (...pointers: number[]) => number {
    const table = Object.values(this.#exports).find((value) => value instanceof WebAssembly.Table);
    const callee: unknown = table && pointer >= 0 && pointer < table.length ? table.get(pointer) : null;
    if (typeof callee !== "function") throw new WebAssembly.RuntimeError("call of a null or invalid function pointer");
    const letter = this.system.pointerBytes === 8 ? "I" : "i";
    return (...pointers) => Number(callee(...pointers.map((value) => coerce(value, letter))));
  }

  runExitHandlers(): void {
    while (this.exitHandlers.length > 0) this.exitHandlers.pop()?.();
  }
}
