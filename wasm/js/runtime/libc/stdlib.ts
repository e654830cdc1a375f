// <stdlib.h>, <assert.h> and <errno.h>.

import { Exit, size, type Calling, type Functions, type Process } from "./process.js";

/** The additive generator that glibc uses, so that a seed gives the numbers that it gives on Linux. */
function additiveGenerator(seed: number): () => number {
  const state = [seed | 0 || 1];
  for (let last = seed | 0 || 1; state.length < 31; state.push(last)) {
    last = (((16807 * last) % 0x7fffffff) + 0x7fffffff) % 0x7fffffff;
  }
  let place = 3;
  const next = () => {
    const sum = ((state[place] ?? 0) + (state[(place + 28) % 31] ?? 0)) | 0;
    [state[place], place] = [sum, (place + 1) % 31];
    return sum >>> 1;
  };
  for (let turn = 0; turn < 310; turn++) next();
  return next;
}

/** The generator of Microsoft's libraries, whose `RAND_MAX` is 32767. */
function congruentialGenerator(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 214013) + 2531011) | 0;
    return (state >>> 16) & 0x7fff;
  };
}

/** A stable merge sort of addresses, by the program's comparison. */
function* sorted(items: number[], comparison: number): Calling<number[]> {
  let from = items;
  for (let width = 1; width < items.length; width *= 2) {
    const merged: number[] = [];
    for (let start = 0; start < from.length; start += 2 * width) {
      const middle = Math.min(start + width, from.length);
      const end = Math.min(middle + width, from.length);
      for (let left = start, right = middle; left < middle || right < end;) {
        const args = [from[left] ?? 0, from[right] ?? 0];
        const takesLeft = left < middle && (right === end || (yield { pointer: comparison, args }) <= 0);
        merged.push(from[takesLeft ? left++ : right++] ?? 0);
      }
    }
    from = merged;
  }
  return from;
}

const isPowerOfTwo = (value: number) => Number.isInteger(Math.log2(value));

export function stdlib(process: Process): Functions {
  const { heap, system } = process;
  const generator = system.family === "windows" ? congruentialGenerator : additiveGenerator;
  let random = generator(1);
  const seed = (value: number) => void (random = generator(value));
  const quit = (code: number) => {
    throw new Exit(code & 0xff);
  };
  const failAssertion = (condition: number, file: number, line: number, name: number) => {
    const [what, where, within] = [condition, file, name].map((text) => process.string(text));
    process.abort(`${where}:${line}: ${within}: Assertion \`${what}' failed.\n`);
  };
  const onExit = (pointer: number, argument = 0) => void process.exitHandlers.push({ pointer, args: [argument] });
  const absolute = (value: number | bigint) => (value < 0 ? -value : value);
  /** The quotient and the remainder come back in one `i64`, or through a pointer that precedes the operands. */
  const division =
    (bytes: number) =>
    (...args: (number | bigint)[]) => {
      const [top = 0n, bottom = 0n] = args.slice(-2).map(BigInt);
      if (bottom === 0n) throw new WebAssembly.RuntimeError("divide by zero");
      const pair = BigInt.asUintN(8 * bytes, top / bottom) | ((top % bottom) << BigInt(8 * bytes));
      return args.length === 2 ? pair : process.store(Number(args[0]), 2 * bytes, pair);
    };
  return {
    malloc: (bytes: number) => heap.allocate(size(bytes)),
    calloc(count: number, each: number) {
      const address = heap.allocate(size(count) * size(each));
      if (address !== 0) process.slice(address, size(count) * size(each)).fill(0);
      return address;
    },
    realloc: (address: number, bytes: number) => heap.reallocate(address, size(bytes)),
    aligned_alloc: (alignment: number, bytes: number) =>
      isPowerOfTwo(alignment) ? heap.allocate(size(bytes), Math.max(16, alignment)) : process.fail("EINVAL", 0),
    posix_memalign(result: number, alignment: number, bytes: number) {
      if (!isPowerOfTwo(alignment) || alignment < system.pointerBytes) return process.errorNumber("EINVAL");
      const address = heap.allocate(size(bytes), Math.max(16, alignment));
      return address === 0 ? process.errorNumber("ENOMEM") : process.storePointer(result, address);
    },
    free: (address: number) => heap.free(address),
    // What rustc leaves to the final program.
    __rust_alloc: (bytes: number, alignment: number) => heap.allocate(size(bytes), Math.max(16, alignment)),
    __rust_alloc_zeroed(bytes: number, alignment: number) {
      const address = heap.allocate(size(bytes), Math.max(16, alignment));
      if (address !== 0) process.slice(address, size(bytes)).fill(0);
      return address;
    },
    __rust_realloc: (address: number, _old: number, alignment: number, bytes: number) =>
      heap.reallocate(address, size(bytes), Math.max(16, alignment)),
    __rust_dealloc: (address: number) => heap.free(address),
    __rust_no_alloc_shim_is_unstable_v2: () => 0,

    *qsort(base: number, count: number, each: number, comparison: number) {
      const unsorted = Array.from({ length: count }, (_, index) => base + index * each);
      const starts = yield* sorted(unsorted, comparison);
      const [array, original] = [process.slice(base, count * each), process.read(base, count * each).slice()];
      starts.forEach((start, index) => array.set(original.subarray(start - base, start - base + each), index * each));
    },
    *bsearch(key: number, base: number, count: number, each: number, comparison: number): Calling<number> {
      for (let [low, high] = [0, count]; low < high;) {
        const middle = (low + high) >>> 1;
        const order = yield { pointer: comparison, args: [key, base + middle * each] };
        if (order === 0) return base + middle * each;
        [low, high] = order < 0 ? [low, middle] : [middle + 1, high];
      }
      return 0;
    },
    abs: absolute,
    labs: absolute,
    llabs: absolute,
    imaxabs: absolute,
    div: division(4),
    ldiv: division(system.longBytes),
    lldiv: division(8),
    imaxdiv: division(8),
    rand: () => random(),
    random: () => random(),
    srand: seed,
    srandom: seed,
    // The environment is empty.
    getenv: () => 0,

    atexit: onExit,
    __cxa_atexit: onExit,
    *exit(code: number) {
      yield* process.runExitHandlers();
      quit(code);
    },
    _Exit: quit,
    _exit: quit,
    abort: () => process.abort(),
    __assert_fail: failAssertion,
    __assert_rtn: (name: number, file: number, line: number, condition: number) =>
      failAssertion(condition, file, line, name),
    __stack_chk_fail() {
      throw new WebAssembly.RuntimeError("a local array was overrun");
    },
    __errno_location: () => process.errno,
    __error: () => process.errno,
  };
}
