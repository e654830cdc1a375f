// `malloc`: sizes are rounded up to a class, and each class keeps a list of its freed blocks.

import type { Process } from "./process.js";

/** Before each block: its capacity, and a mark that says whether it is in use. */
const HEADER_BYTES = 16;
const IN_USE = 0x10de0dec;
const ADDRESS_LIMIT = 2 ** 31 - 2 ** 21;

/** Steps of 16 bytes, and then eight steps for each power of two. */
function capacityFor(size: number): number {
  const step = Math.max(16, 2 ** (28 - Math.clz32(size)));
  return Math.max(1, Math.ceil(size / step)) * step;
}

/** The blocks in use between two addresses, as far as their headers are whole. */
export function* blocksIn(process: Process, start: number, end: number): Generator<{ address: number; size: number }> {
  for (let address = start + HEADER_BYTES; address < end; address += HEADER_BYTES) {
    const size = process.loadWord(address - 8);
    if (size % HEADER_BYTES !== 0 || address + size > end) return;
    if (process.loadWord(address - 4) === IN_USE) yield { address, size };
    address += size;
  }
}

export class Heap {
  end = 0;
  #freed = new Map<number, number[]>();

  constructor(private readonly process: Process) {}

  /** Null for a size that no limit would allow. */
  allocate(size: number, alignment = 16): number {
    const { process } = this;
    if (size + alignment >= ADDRESS_LIMIT) return process.fail("ENOMEM", 0);
    const capacity = capacityFor(size);
    const freed = this.#freed.get(capacity);
    let address = (freed?.at(-1) ?? NaN) % alignment === 0 ? freed?.pop() : undefined;
    if (address === undefined) {
      address = Math.ceil((this.end + HEADER_BYTES) / alignment) * alignment;
      if (address + capacity > ADDRESS_LIMIT || !process.growTo(address + capacity)) return process.fail("ENOMEM", 0);
      this.end = address + capacity;
    }
    process.storeWord(address - 8, capacity);
    process.storeWord(address - 4, IN_USE);
    return address;
  }

  #capacity(address: number): number {
    if (address < HEADER_BYTES || this.process.loadWord(address - 4) !== IN_USE) {
      throw new WebAssembly.RuntimeError("the pointer is not from `malloc`, or has been freed");
    }
    return this.process.loadWord(address - 8);
  }

  free(address: number): void {
    if (address === 0) return;
    const capacity = this.#capacity(address);
    this.process.storeWord(address - 4, 0);
    if (!this.#freed.get(capacity)?.push(address)) this.#freed.set(capacity, [address]);
  }

  reallocate(address: number, size: number, alignment = 16): number {
    const capacity = address && this.#capacity(address);
    if (address !== 0 && size <= capacity) return address;
    const moved = this.allocate(size, alignment);
    if (moved !== 0) {
      if (address !== 0) this.process.slice(moved, capacity).set(this.process.read(address, capacity));
      this.free(address);
    }
    return moved;
  }
}
