// Reads the unnamed arguments of a call.

import type { Process } from "./process.js";

export class Arguments {
  #next: number;

  constructor(
    private readonly process: Process,
    private readonly first: number,
  ) {
    this.#next = first;
  }

  /** The next argument, of any type of this size. */
  bits(length: number, _isFloat = false): bigint {
    const slot = Math.max(length, this.process.system.pointerBytes);
    const address = Math.ceil(this.#next / slot) * slot;
    this.#next = address + slot;
    return this.process.load(address, length);
  }

  int(): number {
    return Number(BigInt.asIntN(32, this.bits(4)));
  }

  pointer(): number {
    return Number(BigInt.asUintN(32, this.bits(this.process.system.pointerBytes)));
  }

  /** One argument of a list that holds only pointers. */
  pointerAt(index: number): number {
    return this.process.loadWord(this.first + index * this.process.system.pointerBytes);
  }
}
