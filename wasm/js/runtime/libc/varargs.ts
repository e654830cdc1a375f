// Reads the unnamed arguments of a call.

import { unpack, type Float } from "./float.js";
import type { Process } from "./process.js";

export class Arguments {
  constructor(
    private readonly process: Process,
    private next: number,
  ) {}

  /** The arguments of a `va_list`, which some ABIs pass by reference. */
  static ofList(process: Process, list: number): Arguments {
    const offset = { wasm: undefined, plain64: undefined, systemv: 8, aapcs64: 0 }[process.dialect];
    return new Arguments(process, offset === undefined ? list : process.loadWord(list + offset));
  }

  #take(length: number): number {
    const slot = Math.max(length, this.process.pointerBytes);
    const address = Math.ceil(this.next / slot) * slot;
    this.next = address + slot;
    return address;
  }

  /** The size of the integer that a length modifier stands for. */
  sizeOf(modifier: string): number {
    return { hh: 1, h: 2, "": 4, ll: 8, L: 8, q: 8, j: 8 }[modifier] ?? this.process.pointerBytes;
  }

  integer(length: number, isSigned: boolean): bigint {
    const bits = this.process.load(this.#take(length), length);
    return isSigned ? BigInt.asIntN(8 * length, bits) : bits;
  }

  int(): number {
    return Number(this.integer(4, true));
  }

  pointer(): number {
    return this.process.loadWord(this.#take(this.process.pointerBytes));
  }

  float(isLong: boolean): Float {
    if (!isLong || this.process.dialect === "plain64") return unpack(this.integer(8, false), 52, 11);
    const address = this.#take(16);
    return unpack(this.process.load(address, 8) | (this.process.load(address + 8, 8) << 64n), 112, 15);
  }
}
