// <unistd.h>, <fcntl.h> and <signal.h>, and what else asks about the system. There are no other processes.

import type { Mode } from "./files.js";
import { Exit, size, toText, type Calling, type Functions, type Process } from "./process.js";
import type { Family } from "./system.js";

/** The bits of `O_CREAT`, `O_EXCL`, `O_TRUNC` and `O_APPEND`. */
const OPEN_BITS: Record<Family, [number, number, number, number]> = {
  linux: [0x40, 0x80, 0x200, 0x400],
  macos: [0x200, 0x800, 0x400, 0x8],
  wasi: [0x1000, 0x4000, 0x8000, 0x1],
  windows: [0x100, 0x400, 0x200, 0x8],
};
const WASI_READS = 0x0400_0000;
const WASI_WRITES = 0x1000_0000;

const SIG_DFL = 0;
const SIG_IGN = 1;
const KILLED_BY_SIGNAL = 128;

function modeOf(family: Family, flags: number): Mode {
  const [creates, isNew, truncates, appends] = OPEN_BITS[family].map((bit) => (flags & bit) !== 0);
  const reads = family === "wasi" ? (flags & WASI_READS) !== 0 : (flags & 3) !== 1;
  const writes = family === "wasi" ? (flags & WASI_WRITES) !== 0 : (flags & 3) !== 0;
  return { reads, writes, creates, isNew: creates && isNew, truncates, appends };
}

export function posix(process: Process): Functions {
  const { files, system } = process;
  const handlers = new Map<number, number>();
  const temporaryName = process.reserve(20);
  let temporaries = 0;
  const unusedName = (stem: string) => {
    for (;;) {
      const name = stem + String(++temporaries).padStart(6, "0");
      if (files.sizeOf(name) === undefined) return name;
    }
  };
  const signal = (number: number, handler: number) => {
    const previous = handlers.get(number) ?? SIG_DFL;
    handlers.set(number, handler);
    return previous;
  };
  return {
    open: (path: number, flags: number) => files.open(process.text(path), modeOf(system.family, flags)),
    creat: (path: number) => files.open(process.text(path), { writes: true, creates: true, truncates: true }),
    close: (descriptor: number) => files.close(descriptor),
    read(descriptor: number, buffer: number, count: number) {
      const text = files.take(descriptor, size(count));
      if (text !== undefined) process.write(buffer, text);
      return text?.length ?? -1;
    },
    write: (descriptor: number, buffer: number, count: number) =>
      files.put(descriptor, toText(process.read(buffer, size(count)))),
    lseek: (descriptor: number, offset: number, origin: number) => files.seek(descriptor, offset, origin),
    unlink: (path: number) => files.remove(process.text(path)),
    access: (path: number) => (files.sizeOf(process.text(path)) === undefined ? process.fail("ENOENT", -1) : 0),
    isatty: () => 0,
    getpid: () => 1,
    tmpnam: (buffer: number) => process.write(buffer || temporaryName, `${unusedName("/tmp/file")}\0`),
    mkstemp(template: number) {
      const text = process.string(template);
      if (!text.endsWith("XXXXXX")) return process.fail("EINVAL", -1);
      process.write(template, unusedName(text.slice(0, -6)));
      return files.open(process.text(template), { reads: true, writes: true, creates: true, isNew: true });
    },
    // A null command asks whether there is a shell.
    system: (command: number) => (command === 0 ? 0 : process.fail("ENOSYS", -1)),
    popen: () => process.fail("ENOSYS", 0),
    pclose: () => process.fail("ENOSYS", -1),
    signal,
    __sysv_signal: signal,
    *raise(number: number): Calling<number> {
      const pointer = handlers.get(number) ?? SIG_DFL;
      if (pointer === SIG_DFL) throw new Exit(KILLED_BY_SIGNAL + number);
      if (pointer !== SIG_IGN) yield { pointer, args: [number], params: "i" };
      return 0;
    },
  };
}
