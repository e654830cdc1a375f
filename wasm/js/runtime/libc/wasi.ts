// The imports of WASI preview 1, on the same files and streams as the C library. Descriptor 3 is the one folder.

import { errorNumber, nameOfError, type ErrorName } from "./errors.js";
import { Exit, toText, type Functions, type Process } from "./process.js";

export const WASI_MODULE = "wasi_snapshot_preview1";

const FOLDER = 3;
const FOLDER_NAME = "/";
const KINDS = { device: 2, folder: 3, file: 4 };
const OPENING = { creates: 1, folder: 2, isNew: 4, truncates: 8 };
const RIGHTS = { read: 1n << 1n, write: 1n << 6n, all: (1n << 29n) - 1n };
const APPENDS = 1;
const CPU_CLOCKS = [2, 3];
const SUBSCRIPTION_BYTES = 48;
const EVENT_BYTES = 32;
/** The most that `getRandomValues` fills at once. */
const RANDOM_BYTES = 65536;

const code = (name: ErrorName) => errorNumber("wasi", name);

export function wasi(process: Process, args: readonly string[]): Functions {
  const { files } = process;
  const path = (address: number, length: number) => new TextDecoder().decode(process.read(address, length));
  /** 0 after passing on a result, or else the error that a negative one stands for. */
  const answer = (result: number, use?: (result: number) => void) => {
    if (result < 0) return code(nameOfError(process.system.family, process.loadWord(process.errno)) ?? "EIO");
    use?.(result);
    return 0;
  };
  /** Moves bytes for each piece of a list, until one is not moved whole. */
  const transfer = (list: number, count: number, total: number, move: (at: number, length: number) => number) => {
    let sum = 0;
    for (let index = 0; index < count; index++) {
      const length = process.loadWord(list + 8 * index + 4);
      const moved = move(process.loadWord(list + 8 * index), length);
      if (moved < 0) return answer(moved);
      sum += moved;
      if (moved < length) break;
    }
    return process.storeWord(total, sum);
  };
  const strings = (name: string, texts: readonly string[]): Functions => {
    const encoded = texts.map((text) => toText(new TextEncoder().encode(`${text}\0`)));
    return {
      [`${name}_sizes_get`](count: number, bytes: number) {
        process.storeWord(count, encoded.length);
        process.storeWord(bytes, encoded.join("").length);
      },
      [`${name}_get`](pointers: number, buffer: number) {
        for (const [index, text] of encoded.entries()) {
          process.storeWord(pointers + 4 * index, process.write(buffer, text));
          buffer += text.length;
        }
      },
    };
  };
  const kindOf = (descriptor: number) => {
    const handle = descriptor === FOLDER ? undefined : files.handle(descriptor);
    if (!handle) return descriptor === FOLDER ? KINDS.folder : -1;
    return handle.stream === undefined ? KINDS.file : KINDS.device;
  };
  const storeStatus = (address: number, kind: number, bytes: number) => {
    process.slice(address, 64).fill(0)[16] = kind;
    process.store(address + 24, 8, 1);
    process.store(address + 32, 8, bytes);
  };
  const storePlace = (address: number) => (place: number) => process.store(address, 8, place);
  return {
    ...strings("args", args),
    ...strings("environ", []),
    proc_exit(status: number) {
      throw new Exit(status & 0xff);
    },
    clock_res_get: (_clock: number, result: number) => process.store(result, 8, 1000),
    clock_time_get(clock: number, _precision: bigint, result: number) {
      const milliseconds = CPU_CLOCKS.includes(clock) ? process.clock.running() : process.clock.now();
      process.store(result, 8, BigInt(Math.floor(milliseconds * 1000)) * 1000n);
    },
    random_get(buffer: number, length: number) {
      for (let done = 0; done < length; done += RANDOM_BYTES) {
        const bytes = crypto.getRandomValues(new Uint8Array(Math.min(length - done, RANDOM_BYTES)));
        process.slice(buffer + done, bytes.length).set(bytes);
      }
    },
    sched_yield: () => 0,
    // Files are always ready, so only a lone timer waits.
    poll_oneoff(subscriptions: number, events: number, count: number, happened: number) {
      for (let index = 0; index < count; index++) {
        const subscription = subscriptions + index * SUBSCRIPTION_BYTES;
        const event = process.slice(events + index * EVENT_BYTES, EVENT_BYTES).fill(0);
        event.set(process.read(subscription, 8));
        event[10] = process.byteAt(subscription + 8);
        if (event[10] !== 0 || count > 1) continue;
        const start = process.byteAt(subscription + 40) & 1 ? process.clock.now() : 0;
        process.clock.skip(Math.max(0, Number(process.load(subscription + 24, 8)) / 1e6 - start));
      }
      process.storeWord(happened, count);
    },
    fd_write: (descriptor: number, list: number, count: number, total: number) =>
      transfer(list, count, total, (at, length) => files.put(descriptor, toText(process.read(at, length)))),
    fd_read: (descriptor: number, list: number, count: number, total: number) =>
      transfer(list, count, total, (at, length) => {
        const text = files.take(descriptor, length);
        if (text !== undefined) process.write(at, text);
        return text?.length ?? -1;
      }),
    fd_seek: (descriptor: number, offset: bigint, origin: number, result: number) =>
      answer(files.seek(descriptor, Number(offset), origin), storePlace(result)),
    fd_tell: (descriptor: number, result: number) => answer(files.tell(descriptor), storePlace(result)),
    fd_close: (descriptor: number) => (descriptor === FOLDER ? 0 : answer(files.close(descriptor))),
    fd_sync: (descriptor: number) => answer(kindOf(descriptor)),
    fd_datasync: (descriptor: number) => answer(kindOf(descriptor)),
    fd_fdstat_get: (descriptor: number, result: number) =>
      answer(kindOf(descriptor), (kind) => {
        process.slice(result, 24).fill(0)[0] = kind;
        process.store(result + 2, 2, kind === KINDS.file && files.handle(descriptor)?.mode.appends ? APPENDS : 0);
        process.store(result + 8, 8, RIGHTS.all);
        process.store(result + 16, 8, RIGHTS.all);
      }),
    fd_fdstat_set_flags(descriptor: number, flags: number) {
      const handle = files.handle(descriptor);
      if (handle) handle.mode.appends = (flags & APPENDS) !== 0;
      return answer(handle ? 0 : -1);
    },
    fd_filestat_get: (descriptor: number, result: number) =>
      answer(kindOf(descriptor), (kind) => storeStatus(result, kind, files.handle(descriptor)?.file.length ?? 0)),
    fd_prestat_get: (descriptor: number, result: number) =>
      descriptor === FOLDER ? process.store(result, 8, BigInt(FOLDER_NAME.length) << 32n) : code("EBADF"),
    fd_prestat_dir_name: (descriptor: number, buffer: number) =>
      descriptor === FOLDER ? void process.write(buffer, FOLDER_NAME) : code("EBADF"),
    path_open(...args: [number, number, number, number, number, bigint, bigint, number, number]) {
      const [, , name, length, opening, rights, , flags, result] = args;
      if (opening & OPENING.folder) return code("ENOSYS");
      const mode = {
        reads: (rights & RIGHTS.read) !== 0n,
        writes: (rights & RIGHTS.write) !== 0n,
        creates: (opening & OPENING.creates) !== 0,
        isNew: (opening & OPENING.isNew) !== 0,
        truncates: (opening & OPENING.truncates) !== 0,
        appends: (flags & APPENDS) !== 0,
      };
      return answer(files.open(path(name, length), mode, FOLDER + 1), (opened) => process.storeWord(result, opened));
    },
    path_filestat_get(_folder: number, _flags: number, name: number, length: number, result: number) {
      const bytes = files.sizeOf(path(name, length));
      return bytes === undefined ? code("ENOENT") : storeStatus(result, KINDS.file, bytes);
    },
    path_unlink_file: (_folder: number, name: number, length: number) => answer(files.remove(path(name, length))),
    path_rename: (_from: number, name: number, length: number, _to: number, newName: number, newLength: number) =>
      answer(files.rename(path(name, length), path(newName, newLength))),
    ...Object.fromEntries(UNSUPPORTED.map((name) => [name, () => code("ENOSYS")])),
  };
}

/** The rest of the interface: folders, links, times of files and sockets. */
const UNSUPPORTED = `fd_advise fd_allocate fd_fdstat_set_rights fd_filestat_set_size fd_filestat_set_times fd_pread
  fd_pwrite fd_readdir fd_renumber path_create_directory path_filestat_set_times path_link path_readlink
  path_remove_directory path_symlink proc_raise sock_accept sock_recv sock_send sock_shutdown`.split(/\s+/);
