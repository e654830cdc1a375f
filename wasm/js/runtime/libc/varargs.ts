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

  /** The arguments of a `va_list`, which some ABIs pass by reference. */
  static ofList(process: Process, list: number): Arguments {
    const offset = { wasm: undefined, plain64: undefined, systemv: 8, aapcs64: 0 }[process.dialect];
    return new Arguments(process, offset === undefined ? list : process.loadWord(list + offset));
  }

  #take(length: number): number {
    const slot = Math.max(length, this.process.system.pointerBytes);
    const address = Math.ceil(this.#next / slot) * slot;
    this.#next = address + slot;
    return address;
  }

  /** The next argument, of any type of this size. */
  bits(length: number): bigint {
    return this.process.load(this.#take(length), length);
  }

  int(): number {
    return this.process.loadWord(this.#take(4)) | 0;
  }

  pointer(): number {
    return this.process.loadWord(this.#take(this.process.system.pointerBytes));
  }

  /** One argument of a list that holds only pointers. */
  pointerAt(index: number): number {
    return this.process.loadWord(this.first + index * this.process.system.pointerBytes);
  }
}
