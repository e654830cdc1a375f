// Files in memory, and the descriptors that are open on them or on the standard streams. There is one folder, and a
// name may have slashes in it.

import type { ErrorName } from "./errors.js";
import { Stop, toText, type Process } from "./process.js";
import { EOF, Input } from "./streams.js";

const MAX_DESCRIPTORS = 1024;

class File {
  length: number;
  #bytes: Uint8Array;
  #text: string | undefined;

  constructor(contents: Uint8Array = new Uint8Array()) {
    this.#bytes = new Uint8Array(contents);
    this.length = contents.length;
  }

  get contents(): Uint8Array {
    return this.#bytes.subarray(0, this.length);
  }

  /** For the patterns of `scanf`. */
  get text(): string {
    return (this.#text ??= toText(this.contents));
  }

  resize(length: number): void {
    if (length > this.#bytes.length) {
      const { contents } = this;
      this.#bytes = new Uint8Array(Math.max(length, 2 * this.#bytes.length));
      this.#bytes.set(contents);
    }
    this.#bytes.fill(0, length, this.length);
    this.length = length;
    this.#text = undefined;
  }

  write(place: number, text: string): void {
    for (let index = 0; index < text.length; index++) this.#bytes[place + index] = text.charCodeAt(index);
    this.#text = undefined;
  }
}

export interface Mode {
  reads?: boolean;
  writes?: boolean;
  appends?: boolean;
  creates?: boolean;
  truncates?: boolean;
  /** The file must not exist yet. */
  isNew?: boolean;
}

export class Handle {
  place = 0;
  /** What `ungetc` has put back. */
  pushed = "";
  isAtEnd = false;
  hasFailed = false;

  constructor(
    readonly file: File,
    readonly mode: Mode,
    /** The number of the standard stream that it is, if any. */
    readonly stream?: 0 | 1 | 2,
  ) {}
}

/** The spelling that all names of one file share. */
function keyOf(path: string): string {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

export class Files {
  readonly #named = new Map<string, { name: string; file: File }>();
  readonly #handles: (Handle | undefined)[];
  #grownBytes = 0;

  constructor(
    private readonly process: Process,
    stdin: Uint8Array,
    given: Record<string, Uint8Array>,
    private readonly limit: number,
  ) {
    for (const [name, contents] of Object.entries(given))
      this.#named.set(keyOf(name), { name, file: new File(contents) });
    const outputs = ([1, 2] as const).map((stream) => new Handle(new File(), { writes: true }, stream));
    this.#handles = [new Handle(new File(stdin), { reads: true }, 0), ...outputs];
  }

  /** A copy of every file that has a name. */
  snapshot(): Record<string, Uint8Array> {
    return Object.fromEntries(Array.from(this.#named.values(), ({ name, file }) => [name, file.contents.slice()]));
  }

  sizeOf(path: string): number | undefined {
    return this.#named.get(keyOf(path))?.file.length;
  }

  #fail(error: ErrorName, handle?: Handle): number {
    if (handle) handle.hasFailed = true;
    return this.process.fail(error, EOF);
  }

  /** Sets `errno` if the descriptor is not open. */
  handle(descriptor: number): Handle | undefined {
    return this.#handles[descriptor] ?? this.process.fail("EBADF", undefined);
  }

  /** Makes the first free descriptor from `least` on stand for a handle. */
  adopt(handle: Handle, least = 0): number {
    let descriptor = least;
    while (this.#handles[descriptor]) descriptor++;
    if (descriptor >= MAX_DESCRIPTORS) return this.#fail("EMFILE");
    this.#handles[descriptor] = handle;
    return descriptor;
  }

  /** Without a path, the file is a new one that goes when it is closed. */
  open(path: string | undefined, mode: Mode, least = 0): number {
    if (path === undefined) return this.adopt(new Handle(new File(), mode), least);
    const key = keyOf(path);
    const known = this.#named.get(key);
    if (known && mode.isNew) return this.#fail("EEXIST");
    if (!known && (!mode.creates || key === "")) return this.#fail("ENOENT");
    const entry = known ?? { name: path, file: new File() };
    this.#named.set(key, entry);
    if (mode.truncates) this.#resize(entry.file, 0);
    const handle = new Handle(entry.file, mode);
    if (mode.appends && !mode.reads) handle.place = entry.file.length;
    return this.adopt(handle, least);
  }

  close(descriptor: number): number {
    if (!this.handle(descriptor)) return EOF;
    this.process.streams.flush();
    this.#handles[descriptor] = undefined;
    return 0;
  }

  remove(path: string): number {
    return this.#named.delete(keyOf(path)) ? 0 : this.#fail("ENOENT");
  }

  rename(from: string, to: string): number {
    const entry = this.#named.get(keyOf(from));
    if (!entry) return this.#fail("ENOENT");
    this.#named.delete(keyOf(from));
    this.#named.set(keyOf(to), { name: to, file: entry.file });
    return 0;
  }

  #resize(file: File, length: number): void {
    this.#grownBytes += length - file.length;
    if (this.#grownBytes > this.limit) {
      throw new Stop({ id: "limit", text: `the files are over the memory limit of ${this.limit} bytes` });
    }
    file.resize(length);
  }

  #readable(descriptor: number): Handle | undefined {
    const handle = this.handle(descriptor);
    return handle && !handle.mode.reads ? void this.#fail("EBADF", handle) : handle;
  }

  /** Takes up to `count` bytes, stopping after `delimiter`. Nothing, if the descriptor cannot be read. */
  take(descriptor: number, count: number, delimiter?: number): string | undefined {
    const handle = this.#readable(descriptor);
    if (!handle) return undefined;
    let taken = "";
    while (handle.pushed && taken.length < count) {
      taken += handle.pushed[0];
      handle.pushed = handle.pushed.slice(1);
      if (taken.charCodeAt(taken.length - 1) === delimiter) return taken;
    }
    const wanted = count - taken.length;
    const ahead = handle.file.contents.subarray(handle.place, handle.place + wanted);
    const found = delimiter === undefined ? -1 : ahead.indexOf(delimiter);
    const bytes = found < 0 ? ahead : ahead.subarray(0, found + 1);
    handle.isAtEnd ||= found < 0 && ahead.length < wanted;
    handle.place += bytes.length;
    return taken + toText(bytes);
  }

  putBack(descriptor: number, byte: number): number {
    const handle = this.#readable(descriptor);
    if (!handle) return EOF;
    if (!handle.pushed && handle.file.contents[handle.place - 1] === byte) handle.place--;
    else handle.pushed = String.fromCharCode(byte) + handle.pushed;
    handle.isAtEnd = false;
    return byte;
  }

  /** Lets `read` take what it likes from the rest of a file. */
  scan(descriptor: number, read: (input: Input) => number): number {
    const handle = this.#readable(descriptor);
    if (!handle) return EOF;
    const { pushed, place, file } = handle;
    const input = new Input(pushed ? pushed + file.text.slice(place) : file.text);
    const start = (input.place = pushed ? 0 : place);
    const result = read(input);
    handle.pushed = pushed.slice(input.place - start);
    handle.place += Math.max(0, input.place - start - pushed.length);
    handle.isAtEnd ||= input.isAtEnd;
    return result;
  }

  /** Returns the length. */
  put(descriptor: number, text: string): number {
    const handle = this.handle(descriptor);
    if (!handle?.mode.writes) return this.#fail("EBADF", handle);
    if (handle.stream) return this.process.streams.write(handle.stream, text);
    const { file } = handle;
    if (handle.mode.appends) handle.place = file.length;
    if (text && handle.place + text.length > file.length) this.#resize(file, handle.place + text.length);
    file.write(handle.place, text);
    handle.place += text.length;
    return text.length;
  }

  tell(descriptor: number): number {
    const handle = this.handle(descriptor);
    if (!handle) return EOF;
    return handle.stream ? this.#fail("ESPIPE") : handle.place - handle.pushed.length;
  }

  /** `origin` is 0 for the start, 1 for the present place and 2 for the end. Returns the new place. */
  seek(descriptor: number, offset: number, origin: number): number {
    const present = this.tell(descriptor);
    const handle = this.#handles[descriptor];
    if (!handle || handle.stream) return EOF;
    const place = offset + ([0, present, handle.file.length][origin] ?? NaN);
    if (!(place >= 0)) return this.#fail("EINVAL");
    Object.assign(handle, { place, pushed: "", isAtEnd: false });
    return place;
  }
}
