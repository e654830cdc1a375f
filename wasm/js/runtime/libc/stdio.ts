// <stdio.h>, whose buffering changes nothing that is written. A `FILE *` is its descriptor plus one.

import { errorText } from "./errors.js";
import type { Mode } from "./files.js";
import { Formatter } from "./format.js";
import { size, toText, type Functions, type Process } from "./process.js";
import { scan } from "./scan.js";
import { EOF, Input } from "./streams.js";
import type { Arguments } from "./varargs.js";

export const FILES = { stdin: 1, stdout: 2, stderr: 3 };
const NEWLINE = 10;

/** The `printf` and `scanf` functions, for one way of finding the arguments. */
function formatted(process: Process, open: (rest: number) => Arguments): Functions {
  const formatter = new Formatter(process);
  const dprintf = (descriptor: number, template: number, rest: number) => {
    const { text, result } = formatter.format(template, open(rest));
    return process.files.put(descriptor, text) === EOF ? EOF : result;
  };
  const fprintf = (file: number, template: number, rest: number) => dprintf(file - 1, template, rest);
  const snprintf = (buffer: number, room: number, template: number, rest: number) => {
    const { text, result } = formatter.format(template, open(rest));
    if (room !== 0) process.write(buffer, `${text.slice(0, size(room) - 1)}\0`);
    return result;
  };
  const fscanf = (file: number, template: number, rest: number) =>
    process.files.scan(file - 1, (input) => scan(process, input, template, open(rest)));
  return {
    dprintf,
    fprintf,
    snprintf,
    fscanf,
    printf: (template: number, rest: number) => fprintf(FILES.stdout, template, rest),
    sprintf: (buffer: number, template: number, rest: number) => snprintf(buffer, Infinity, template, rest),
    asprintf(pointer: number, template: number, rest: number) {
      const { text, result } = formatter.format(template, open(rest));
      if (result >= 0) process.storePointer(pointer, process.duplicate(text));
      return result;
    },
    scanf: (template: number, rest: number) => fscanf(FILES.stdin, template, rest),
    sscanf: (text: number, template: number, rest: number) =>
      scan(process, new Input(process.string(text)), template, open(rest)),
  };
}

function modeOf(text: string): Mode | undefined {
  const [first] = text;
  if (first !== "r" && first !== "w" && first !== "a") return undefined;
  const isBoth = text.includes("+");
  return {
    reads: first === "r" || isBoth,
    writes: first !== "r" || isBoth,
    creates: first !== "r",
    truncates: first === "w",
    appends: first === "a",
    isNew: text.includes("x"),
  };
}

/** Opening, closing and moving about in files. */
function managing(process: Process): Functions {
  const { files } = process;
  const open = (path: number, modeText: number, least = 0) => {
    const mode = modeOf(process.string(modeText));
    return mode ? files.open(process.text(path), mode, least) + 1 : process.fail("EINVAL", 0);
  };
  const fseek = (file: number, offset: number, origin: number) => Math.min(files.seek(file - 1, offset, origin), 0);
  const ftell = (file: number) => files.tell(file - 1);
  const clearerr = (file: number) =>
    void Object.assign(files.handle(file - 1) ?? {}, { isAtEnd: false, hasFailed: false });
  return {
    fopen: (path: number, mode: number) => open(path, mode),
    fdopen: (descriptor: number) => (files.handle(descriptor) ? descriptor + 1 : 0),
    freopen(path: number, mode: number, file: number) {
      // Without a path it only changes between text and binary, which are the same.
      if (path === 0) return file;
      files.close(file - 1);
      return open(path, mode, file - 1);
    },
    tmpfile: () => files.open(undefined, { reads: true, writes: true }) + 1,
    fclose: (file: number) => files.close(file - 1),
    remove: (path: number) => files.remove(process.text(path)),
    rename: (from: number, to: number) => files.rename(process.text(from), process.text(to)),
    fseek,
    fseeko: fseek,
    ftell,
    ftello: ftell,
    fgetpos(file: number, result: number) {
      const place = ftell(file);
      return place < 0 ? EOF : process.storeWord(result, place);
    },
    fsetpos: (file: number, place: number) => fseek(file, process.loadWord(place), 0),
    rewind(file: number) {
      fseek(file, 0, 0);
      clearerr(file);
    },
    clearerr,
    feof: (file: number) => files.handle(file - 1)?.isAtEnd,
    ferror: (file: number) => files.handle(file - 1)?.hasFailed,
    fileno: (file: number) => file - 1,
    fflush: () => process.streams.flush(),
    setbuf: () => 0,
    setvbuf: () => 0,
    flockfile: () => 0,
    funlockfile: () => 0,
  };
}

export function stdio(process: Process): Functions {
  const { files } = process;
  const take = (file: number, count: number, delimiter?: number) => files.take(file - 1, count, delimiter) ?? "";
  const put = (file: number, text: string) => files.put(file - 1, text);
  const fgetc = (file: number) => take(file, 1).codePointAt(0) ?? EOF;
  const fputc = (byte: number, file: number) =>
    put(file, String.fromCharCode(byte & 0xff)) === EOF ? EOF : byte & 0xff;
  const getdelim = (line: number, room: number, delimiter: number, file: number) => {
    const text = take(file, Infinity, delimiter & 0xff);
    if (!text) return EOF;
    process.storePointer(
      line,
      process.write(process.heap.reallocate(process.loadWord(line), text.length + 1), `${text}\0`),
    );
    process.storePointer(room, text.length + 1);
    return text.length;
  };
  const errorStrings = new Map<number, number>();
  const onLists = Object.entries(formatted(process, (list) => process.listed(list)));
  return {
    ...formatted(process, (buffer) => process.unnamed(buffer)),
    ...Object.fromEntries(onLists.map(([name, implementation]) => [`v${name}`, implementation])),
    ...managing(process),
    fgetc,
    fputc,
    getdelim,
    getc: fgetc,
    putc: fputc,
    getchar: () => fgetc(FILES.stdin),
    putchar: (byte: number) => fputc(byte, FILES.stdout),
    puts: (text: number) => put(FILES.stdout, `${process.string(text)}\n`),
    fputs: (text: number, file: number) => put(file, process.string(text)),
    getline: (line: number, room: number, file: number) => getdelim(line, room, NEWLINE, file),
    fgets(buffer: number, room: number, file: number) {
      const text = room > 0 ? take(file, room - 1, NEWLINE) : "";
      return text || room === 1 ? process.write(buffer, `${text}\0`) : 0;
    },
    ungetc: (byte: number, file: number) => (byte === EOF ? EOF : files.putBack(file - 1, byte & 0xff)),
    fread(buffer: number, each: number, count: number, file: number) {
      const text = take(file, size(each) * size(count));
      process.write(buffer, text);
      return each && Math.floor(text.length / size(each));
    },
    fwrite: (buffer: number, each: number, count: number, file: number) =>
      put(file, toText(process.read(buffer, size(each) * size(count)))) > 0 ? count : 0,
    strerror(error: number) {
      if (!errorStrings.has(error)) errorStrings.set(error, process.duplicate(errorText(process.system.family, error)));
      return errorStrings.get(error);
    },
    perror(prefix: number) {
      const text = prefix ? process.string(prefix) : "";
      put(FILES.stderr, `${text && `${text}: `}${process.lastError()}\n`);
    },
  };
}
