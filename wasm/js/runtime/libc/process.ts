// The state of a running program, and access to its memory. Text is kept as one character for each byte.

import { PAGE_BYTES, STACK_BYTES, coerce, type Dialect } from "../program.js";
import type { Failure, Report, Surroundings } from "../protocol.js";
import type { ProgramMemory } from "../types.js";
import { Clock } from "./clock.js";
import { errorNumber, errorText, type ErrorName } from "./errors.js";
import { Files } from "./files.js";
import { Heap } from "./heap.js";
import { wasmFunction } from "./pointers.js";
import { Streams } from "./streams.js";
import { systemOf, type Platform, type System } from "./system.js";
import { Arguments } from "./varargs.js";

/** Thrown by `exit` and its relatives. */
export class Exit {
  constructor(
    readonly code: number,
    readonly reason = "",
  ) {}
}

/** Ends the program with a failure. It is an `Error` for the sake of its stack, which gives the line. */
export class Stop extends Error {
  constructor(readonly failure: Failure) {
    super(failure.text);
  }
}

/** A call of the program's function at a pointer. */
export interface Callback {
  pointer: number;
  args: (number | bigint)[];
  /** The letter of each argument, unless all are pointers. */
  params?: string;
}

/** A function that calls the program. It yields each call and gets its result, so a simulator can step through that. */
export type Calling<Result> = Generator<Callback, Result, number>;

export type Result = number | bigint | boolean | void;

/** C functions by name. They get numbers, and their results are converted to what the import returns. */
export type Functions = Record<string, (...args: never[]) => Result | Calling<Result>>;

/** Calls one of the library's functions by its plain name. */
export type Delegate = (name: string, ...args: number[]) => number;

/** TypeScript does not declare the engine's exceptions. */
const { Tag, Exception } = WebAssembly as unknown as {
  Tag: new () => object;
  Exception: new (tag: object, payload: []) => { is(tag: object): boolean };
};

/** What unwinds a module that catches nothing. */
const UNCAUGHT = Symbol("an exception of the program");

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
  readonly files: Files;
  readonly clock = new Clock();
  readonly heap = new Heap(this);
  readonly exitHandlers: Callback[] = [];
  readonly errno: number;
  readonly signgam: number;
  /** Whether the locale has more characters than ASCII. */
  usesUtf8 = false;
  #nextVariable: number;
  #exports: WebAssembly.Exports = {};
  protected memory = new WebAssembly.Memory({ initial: 0 });
  #table: WebAssembly.Table | undefined;
  #tag: object | undefined;
  /** What gives the library's variables their values, until there is memory for them. */
  #initializers: (() => void)[] | undefined = [];
  #bytes = new Uint8Array(0);
  #view = new DataView(new ArrayBuffer(0));

  constructor(
    protected readonly job: Surroundings,
    program: Platform & { guardBytes: number },
    report: (report: Report) => void,
  ) {
    this.dialect = program.dialect;
    this.system = systemOf(program);
    this.guardBytes = program.guardBytes;
    this.#nextVariable = program.guardBytes + FIRST_VARIABLE;
    this.errno = this.reserve(4);
    this.signgam = this.reserve(4);
    this.streams = new Streams(job.maxOutputBytes, report);
    this.files = new Files(this, job.stdin, job.files, job.maxMemoryBytes);
  }

  attach(exports: WebAssembly.Exports): void {
    this.#exports = exports;
    // Found by its type, since the input may define something else called `memory`.
    this.memory = Object.values(exports).find((value) => value instanceof WebAssembly.Memory) ?? this.memory;
    this.heap.end = this.#global("__heap_base");
    this.#table = Object.values(exports).find((value) => value instanceof WebAssembly.Table);
    this.#tag = Object.values(exports).find((value) => value instanceof Tag);
    this.initialize();
  }

  /** Call it once there is memory. */
  initialize(): void {
    const initializers = this.#initializers ?? [];
    this.#initializers = undefined;
    initializers.forEach((initialize) => initialize());
  }

  /** One of the library's own variables, which `fill` gives its value as soon as it can. */
  define(length: number, fill: (address: number) => void): number {
    const address = this.reserve(length);
    if (this.#initializers) this.#initializers.push(() => fill(address));
    else fill(address);
    return address;
  }

  /** One of the caller's imports. A function gets the program's memory as `this`. */
  adopt<T>(value: T): T {
    const memory: ProgramMemory = {
      bytes: (address, length) => this.slice(Number(address), Number(length)),
      string: (address) => this.text(Number(address)),
    };
    return typeof value === "function" ? (value.bind(memory) as T) : value;
  }

  /** A pointer by which the program can call a function of the library, which takes a pointer and may give one. */
  pointerTo(target: (pointer: number) => number | void, hasResult: boolean): number {
    const letter = this.system.pointerBytes === 8 ? "I" : "i";
    const call = (pointer: number | bigint) => coerce(target(Number(pointer)), letter);
    return this.#table?.grow(1, wasmFunction(call, letter, hasResult)) ?? 0;
  }

  /** Leaves the program's frames, as far as the next landing pad. */
  unwind(): never {
    throw this.#tag ? new Exception(this.#tag, []) : UNCAUGHT;
  }

  isUnwinding(error: unknown): boolean {
    return this.#tag ? error instanceof Exception && error.is(this.#tag) : error === UNCAUGHT;
  }

  #global(name: string): number {
    return (this.#exports[name] as WebAssembly.Global | undefined)?.value ?? Infinity;
  }

  stackLeft(): number {
    return this.#global("__stack_pointer") - this.guardBytes;
  }

  /** Growing the memory empties the old views. */
  protected get bytes(): Uint8Array {
    if (this.#bytes.length === 0) {
      [this.#bytes, this.#view] = [new Uint8Array(this.memory.buffer), new DataView(this.memory.buffer)];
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
      if (end > this.bytes.length) this.memory.grow(Math.max(16, Math.ceil((end - this.bytes.length) / PAGE_BYTES)));
      return true;
    } catch {
      return false;
    }
  }

  /** Where the bytes at an address are in `bytes`; traps as an instruction would if they are not all there. */
  protected place(address: number, length: number, _mayChange: boolean): number {
    if (length > 0 && address >= 0 && address < this.guardBytes) {
      throw new WebAssembly.RuntimeError("the C library was given a null pointer");
    }
    if (address + length > this.bytes.length || address < 0) {
      if (length > 0) throw new WebAssembly.RuntimeError("memory access out of bounds");
    }
    return address;
  }

  /** Bytes that may be changed. */
  slice(address: number, length: number): Uint8Array {
    const start = this.place(address, length, true);
    return this.bytes.subarray(start, start + length);
  }

  /** Bytes that are only read. */
  read(address: number, length: number): Uint8Array {
    const start = this.place(address, length, false);
    return this.bytes.subarray(start, start + length);
  }

  byteAt(address: number): number {
    const start = this.place(address, 1, false);
    return this.#bytes[start] ?? 0;
  }

  /** An unsigned integer of 1, 2, 4, 8 or 16 bytes. */
  load(address: number, length: number): bigint {
    if (length === 16) return this.load(address, 8) | (this.load(address + 8, 8) << 64n);
    if (length === 4) return BigInt(this.loadWord(address));
    if (length === 8) {
      const start = this.place(address, 8, false);
      return this.#view.getBigUint64(start, true);
    }
    return BigInt(this.read(address, length).reduceRight((number, byte) => number * 256 + byte, 0));
  }

  store(address: number, length: number, value: bigint | number): void {
    const bits = BigInt(value);
    if (length === 8) {
      const start = this.place(address, 8, true);
      return this.#view.setBigUint64(start, bits, true);
    }
    if (length === 4) return this.storeWord(address, Number(BigInt.asUintN(32, bits)));
    const bytes = this.slice(address, length);
    bytes.forEach((_, index) => (bytes[index] = Number((bits >> BigInt(8 * index)) & 0xffn)));
  }

  loadWord(address: number): number {
    const start = this.place(address, 4, false);
    return this.#view.getUint32(start, true);
  }

  storeWord(address: number, value: number): void {
    const start = this.place(address, 4, true);
    this.#view.setUint32(start, value, true);
  }

  storePointer(address: number, pointer: number): void {
    this.store(address, this.system.pointerBytes, pointer);
  }

  storeFloat(address: number, length: 4 | 8, value: number): void {
    const start = this.place(address, length, true);
    this.#view[length === 4 ? "setFloat32" : "setFloat64"](start, value, true);
  }

  /** Stores a `long double` that is given in IEEE's 128-bit format. */
  storeQuad(address: number, bits: bigint): void {
    this.store(address, 16, bits);
  }

  /** The unnamed arguments of the call at hand, from what stands in their place. */
  unnamed(buffer: number): Arguments {
    return new Arguments(this, buffer);
  }

  /** The arguments of a `va_list`, which some ABIs pass by reference. */
  listed(list: number): Arguments {
    const offset = { wasm: undefined, plain64: undefined, systemv: 8, aapcs64: 0 }[this.dialect];
    return new Arguments(this, offset === undefined ? list : this.loadWord(list + offset));
  }

  /** The length of a string, counting no further than `limit`. */
  length(address: number, limit = Infinity): number {
    let length = 0;
    while (length < limit && this.byteAt(address + length) !== 0) length++;
    return length;
  }

  string(address: number, limit = Infinity): string {
    return toText(this.read(address, this.length(address, limit)));
  }

  /** A string that is read as UTF-8. */
  text(address: number): string {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.read(address, this.length(address)));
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
    throw new Exit(ABORTED, message);
  }

  /** Makes the calls that a function yields, where the program is WebAssembly. */
  complete<T>(calling: Calling<T>): T {
    const table = this.#table;
    const letter = this.system.pointerBytes === 8 ? "I" : "i";
    let next = calling.next();
    while (!next.done) {
      const { pointer, args, params } = next.value;
      const callee: unknown = table && pointer >= 0 && pointer < table.length ? table.get(pointer) : null;
      if (typeof callee !== "function")
        throw new WebAssembly.RuntimeError("call of a null or invalid function pointer");
      next = calling.next(Number(callee(...args.map((value, index) => coerce(value, params?.[index] ?? letter)))));
    }
    return next.value;
  }

  *runExitHandlers(): Calling<void> {
    for (let handler; (handler = this.exitHandlers.pop());) yield handler;
    const destructors = this.#exports["__wasm_call_dtors"];
    // A destructor may call `exit`.
    this.#exports = { ...this.#exports, __wasm_call_dtors: () => {} };
    if (typeof destructors === "function") destructors();
    if (this.exitHandlers.length > 0) yield* this.runExitHandlers();
  }
}
