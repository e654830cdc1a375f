// The C library's view of a simulated program: its memory, and the arguments that its ABI leaves in registers.

import { Process, Stop } from "../runtime/libc/process.js";
import { isApple, isWindows } from "../runtime/libc/system.js";
import { Arguments } from "../runtime/libc/varargs.js";
import type { Dialect } from "../runtime/program.js";
import type { Report } from "../runtime/protocol.js";
import type { Engine, Write } from "./engine.js";

/** Where the loader maps the library's own variables. Nothing is below them. */
const LIBRARY_DATA = 0x1_0000;

/** A variadic call's arguments: those that are left in general and in float registers, and where the others start. */
export interface Unnamed {
  general: bigint[];
  /** None where floats travel as integers do. */
  floats?: bigint[];
  stack: number;
}

/** x87's 80 bits have the same sign and exponent as IEEE's 128, and then a leading one that those leave out. */
const FRACTION_SHIFT = 49n;
const toQuad = (bits: bigint) =>
  (BigInt.asUintN(16, bits >> 64n) << 112n) | (BigInt.asUintN(63, bits) << FRACTION_SHIFT);

function toExtended(quad: bigint): bigint {
  const rounded = (quad + (1n << (FRACTION_SHIFT - 1n)) - 1n + ((quad >> FRACTION_SHIFT) & 1n)) >> FRACTION_SHIFT;
  const top = rounded >> 63n;
  return (top << 64n) | (BigInt(BigInt.asUintN(15, top) !== 0n) << 63n) | BigInt.asUintN(63, rounded);
}

class RegisterArguments extends Arguments {
  readonly #general: bigint[];
  readonly #floats: bigint[] | undefined;

  constructor(
    private readonly owner: Process,
    private readonly all: Unnamed,
  ) {
    super(owner, all.stack);
    this.#general = [...all.general];
    this.#floats = all.floats && [...all.floats];
  }

  override bits(length: number, isFloat = false): bigint {
    if (length === 16 && this.owner.dialect === "systemv") return toQuad(super.bits(length));
    // RV32 passes what is wider than two words by its address.
    if (length > 2 * this.owner.system.pointerBytes) return this.owner.load(this.pointer(), length);
    const registers = (isFloat && this.#floats) || this.#general;
    const wordBits = 8 * this.owner.system.pointerBytes;
    // A pair of words starts at an even register.
    const isPair = registers === this.#general && 8 * length > wordBits;
    if (isPair && registers.length % 2 === 1) registers.shift();
    const low = registers.shift();
    if (low === undefined) return super.bits(length);
    const whole = isPair ? BigInt.asUintN(wordBits, low) | ((registers.shift() ?? 0n) << BigInt(wordBits)) : low;
    return BigInt.asUintN(8 * length, whole);
  }

  override pointerAt(index: number): number {
    const { general } = this.all;
    const held = general[index];
    return held === undefined ? super.pointerAt(index - general.length) : Number(BigInt.asUintN(32, held));
  }
}

function dialectOf(triple: string, pointerBytes: number): Dialect {
  if (pointerBytes === 4) return "wasm";
  const isX86 = triple.startsWith("x86");
  const isPlain = isX86 ? isWindows(triple) : triple.startsWith("riscv") || isApple(triple);
  if (isPlain) return "plain64";
  return isX86 ? "systemv" : "aapcs64";
}

export class SimulatedProcess extends Process {
  /** Those of the call at hand. */
  rest: Unnamed = { general: [], stack: 0 };
  /** What may have been changed since the last answer, and what it held. */
  #touched: Write[] = [];

  constructor(
    private readonly engine: Engine,
    job: ConstructorParameters<typeof Process>[0],
    triple: string,
    pointerBytes: number,
    report: (report: Report) => void,
  ) {
    const dialect = dialectOf(triple, pointerBytes);
    const longBytes = isWindows(triple) ? 4 : pointerBytes;
    super(job, { triple, dialect, longBytes, guardBytes: LIBRARY_DATA }, report);
    this.memory = engine.exports.memory;
  }

  protected override place(address: number, length: number, mayChange: boolean): number {
    const start = this.engine.place(address, length);
    const { bytes } = this;
    if (length <= 0) return 0;
    if (start === 0) {
      const isNull = address >= 0 && address < LIBRARY_DATA;
      const pointer = isNull
        ? "a null pointer"
        : `${length} bytes at 0x${address.toString(16)}, which are not all mapped`;
      throw new WebAssembly.RuntimeError(`the C library was given ${pointer}`);
    }
    if (mayChange) this.#touched.push([address, bytes.slice(start, start + length)]);
    return start;
  }

  /** Undoes the library's writes and returns them, for the machine to make them itself and so be able to go back. */
  takeWrites(): Write[] {
    const touched = this.#touched.splice(0);
    const writes = touched.flatMap(([address, old]): Write[] => {
      const now = this.read(address, old.length);
      return now.some((byte, index) => byte !== old[index]) ? [[address, now.slice()]] : [];
    });
    for (const [address, old] of touched.reverse()) this.read(address, old.length).set(old);
    return writes;
  }

  override growTo(end: number): boolean {
    const limit = this.job.maxMemoryBytes;
    if (end > this.heapLimit) throw new Stop({ id: "limit", text: `over the memory limit of ${limit} bytes` });
    return Boolean(this.engine.exports.machineGrow(end));
  }

  /** The address that the heap may not pass. */
  heapLimit = 0;

  override unwind(): never {
    throw new Stop({ id: "missing-external", text: "the simulator cannot unwind the stack for an exception" });
  }

  override storeQuad(address: number, bits: bigint): void {
    if (this.dialect === "systemv") this.store(address, 10, toExtended(bits));
    else super.storeQuad(address, bits);
  }

  override unnamed(): Arguments {
    return new RegisterArguments(this, this.rest);
  }

  override listed(list: number): Arguments {
    const saved = (start: number, end: number, bytes: number) =>
      Array.from({ length: (end - start) / bytes }, (_, index) => this.load(start + index * bytes, bytes));
    const field = (offset: number) => this.loadWord(list + offset) | 0;
    // System V AMD64 ABI, section 3.5.7.
    if (this.dialect === "systemv") {
      const general = saved(field(16) + Math.max(field(0), 0), field(16) + 48, 8);
      const floats = saved(field(16) + Math.max(field(4), 48), field(16) + 176, 16);
      return new RegisterArguments(this, { general, floats, stack: field(8) });
    }
    // AAPCS64, appendix "Variable argument lists".
    if (this.dialect === "aapcs64") {
      const general = saved(field(8) + Math.max(field(24), -64), field(8), 8);
      const floats = saved(field(16) + Math.max(field(28), -128), field(16), 16);
      return new RegisterArguments(this, { general, floats, stack: field(0) });
    }
    return new RegisterArguments(this, { general: [], stack: list });
  }
}
