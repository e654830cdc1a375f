// One machine's instance of the module, behind the plain numbers that `wasm/src/simulation.rs` takes and gives.

import type { InitOutput } from "../../pkg/lowerdeck.js";

const NUMBER_BYTES = 16;

/** A run of bytes, and where it belongs. */
export type Write = [address: number, bytes: Uint8Array];

export function packNumbers(numbers: readonly bigint[]): Uint8Array {
  const words = new BigUint64Array(2 * numbers.length);
  numbers.forEach((number, index) => words.set([number, number >> 64n], 2 * index));
  return new Uint8Array(words.buffer);
}

export class Engine {
  constructor(readonly exports: InitOutput) {}

  /** Only until the next call into the module. */
  #buffer(length: number): Uint8Array {
    const start = this.exports.machineBuffer(length) >>> 0;
    return new Uint8Array(this.exports.memory.buffer, start, length);
  }

  send(bytes: Uint8Array): void {
    this.#buffer(bytes.length).set(bytes);
  }

  sendWrites(writes: Write[]): void {
    const buffer = this.#buffer(writes.reduce((length, [, bytes]) => length + 8 + bytes.length, 0));
    const view = new DataView(buffer.buffer, buffer.byteOffset);
    let place = 0;
    for (const [address, bytes] of writes) {
      view.setUint32(place, address, true);
      view.setUint32(place + 4, bytes.length, true);
      buffer.set(bytes, place + 8);
      place += 8 + bytes.length;
    }
  }

  json<T>(length: number): T {
    return JSON.parse(new TextDecoder().decode(this.#buffer(length))) as T;
  }

  numbers(length: number): bigint[] {
    const buffer = this.#buffer(length);
    const view = new DataView(buffer.buffer, buffer.byteOffset);
    const numbers = [];
    for (let place = 0; place < length; place += NUMBER_BYTES) {
      numbers.push(view.getBigUint64(place, true) | (view.getBigUint64(place + 8, true) << 64n));
    }
    return numbers;
  }

  /** Where the program's bytes are in the instance's memory, or 0 if they are not all mapped. */
  place(address: number, length: number): number {
    return address < 0 ? 0 : this.exports.machineBytes(address, length) >>> 0;
  }
}
