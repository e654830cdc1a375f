// <stdlib.h>, <assert.h>, <errno.h> and <time.h>.

import { Exit, size, type Functions, type Process } from "./process.js";

/** What a shell reports for a program that `SIGABRT` ended. */
const ABORTED = 134;

/** The additive generator that glibc uses, so that a seed gives the numbers that it gives on Linux. */
function generator(seed: number): () => number {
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

export function stdlib(process: Process): Functions {
  const { heap } = process;
  const started = performance.now();
  let random = generator(1);
  const seed = (value: number) => void (random = generator(value));
  const quit = (code: number) => {
    throw new Exit(code & 0xff);
  };
  const failAssertion = (condition: number, file: number, line: number, name: number) => {
    const [what, where, within] = [condition, file, name].map((text) => process.string(text));
    process.streams.write(2, `${where}:${line}: ${within}: Assertion \`${what}' failed.\n`);
    quit(ABORTED);
  };
  const onExit = (handler: number, argument = 0) => {
    const call = process.callback(handler);
    process.exitHandlers.push(() => call(argument));
  };
  const absolute = (value: number | bigint) => (value < 0 ? -value : value);
  return {
    malloc: (bytes: number) => heap.allocate(size(bytes)),
    calloc(count: number, each: number) {
      const address = heap.allocate(size(count) * size(each));
      if (address !== 0) process.slice(address, size(count) * size(each)).fill(0);
      return address;
    },
    realloc: (address: number, bytes: number) => heap.reallocate(address, size(bytes)),
    aligned_alloc: (alignment: number, bytes: number) => heap.allocate(size(bytes), Math.max(16, alignment)),
    posix_memalign(result: number, alignment: number, bytes: number) {
      const address = heap.allocate(size(bytes), Math.max(16, alignment));
      return address === 0 ? process.errorNumber("ENOMEM") : process.storePointer(result, address);
    },
    free: (address: number) => heap.free(address),

    qsort(base: number, count: number, each: number, comparison: number) {
      const starts = Array.from({ length: count }, (_, index) => base + index * each).sort(
        process.callback(comparison),
      );
      const [array, original] = [process.slice(base, count * each), process.slice(base, count * each).slice()];
      starts.forEach((start, index) => array.set(original.subarray(start - base, start - base + each), index * each));
    },
    bsearch(key: number, base: number, count: number, each: number, comparison: number) {
      const compare = process.callback(comparison);
      for (let [low, high] = [0, count]; low < high;) {
        const middle = (low + high) >>> 1;
        const order = compare(key, base + middle * each);
        if (order === 0) return base + middle * each;
        [low, high] = order < 0 ? [low, middle] : [middle + 1, high];
      }
      return 0;
    },
    abs: absolute,
    labs: absolute,
    llabs: absolute,
    rand: () => random(),
    random: () => random(),
    srand: seed,
    srandom: seed,
    // The environment is empty.
    getenv: () => 0,

    // `CLOCKS_PER_SEC` is a thousand times larger on WASI.
    clock: () => (performance.now() - started) * (process.dialect === "wasm" ? 1e6 : 1e3),
    time(result: number) {
      const now = Math.floor(Date.now() / 1000);
      if (result !== 0) process.store(result, 8, now);
      return now;
    },
    difftime: (later: number, earlier: number) => later - earlier,

    atexit: onExit,
    __cxa_atexit: onExit,
    exit(code: number) {
      process.runExitHandlers();
      quit(code);
    },
    _Exit: quit,
    _exit: quit,
    abort: () => quit(ABORTED),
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
