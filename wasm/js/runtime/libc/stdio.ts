// <stdio.h>, on the three standard streams. A `FILE *` is its descriptor plus one.

import { errorText } from "./errors.js";
import { Formatter } from "./format.js";
import { size, toText, type Functions, type Process } from "./process.js";
import { scan } from "./scan.js";
import { EOF, Input } from "./streams.js";
import type { Arguments } from "./varargs.js";

export const FILES = { stdin: 1, stdout: 2, stderr: 3 };

/** The `printf` and `scanf` functions, for one way of finding the arguments. */
function formatted(process: Process, open: (rest: number) => Arguments): Functions {
  const formatter = new Formatter(process);
  const dprintf = (descriptor: number, template: number, rest: number) => {
    const { text, result } = formatter.format(template, open(rest));
    return process.streams.write(descriptor, text) === EOF ? EOF : result;
  };
  const fprintf = (file: number, template: number, rest: number) => dprintf(file - 1, template, rest);
  const snprintf = (buffer: number, room: number, template: number, rest: number) => {
    const { text, result } = formatter.format(template, open(rest));
    if (room !== 0) process.write(buffer, `${text.slice(0, size(room) - 1)}\0`);
    return result;
  };
  const fscanf = (file: number, template: number, rest: number) =>
    file === FILES.stdin ? scan(process, process.streams.input, template, open(rest)) : EOF;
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

export function stdio(process: Process): Functions {
  const { streams } = process;
  const take = (file: number, count: number, delimiter?: string) =>
    file === FILES.stdin ? streams.input.take(count, delimiter) : "";
  const fgetc = (file: number) => take(file, 1).codePointAt(0) ?? EOF;
  const fputc = (byte: number, file: number) =>
    streams.write(file - 1, String.fromCharCode(byte & 0xff)) === EOF ? EOF : byte & 0xff;
  const read = (descriptor: number, buffer: number, count: number) => {
    const text = take(descriptor + 1, size(count));
    process.write(buffer, text);
    return text.length;
  };
  const write = (descriptor: number, buffer: number, count: number) =>
    streams.write(descriptor, toText(process.read(buffer, size(count))));
  const getdelim = (line: number, room: number, delimiter: number, file: number) => {
    const text = take(file, Infinity, String.fromCharCode(delimiter & 0xff));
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
    fgetc,
    fputc,
    read,
    write,
    getdelim,
    getc: fgetc,
    putc: fputc,
    getchar: () => fgetc(FILES.stdin),
    putchar: (byte: number) => fputc(byte, FILES.stdout),
    puts: (text: number) => streams.write(1, `${process.string(text)}\n`),
    fputs: (text: number, file: number) => streams.write(file - 1, process.string(text)),
    getline: (line: number, room: number, file: number) => getdelim(line, room, 10, file),
    fgets(buffer: number, room: number, file: number) {
      const text = room > 0 ? take(file, room - 1, "\n") : "";
      return text || room === 1 ? process.write(buffer, `${text}\0`) : 0;
    },
    ungetc(byte: number, file: number) {
      if (byte === EOF || file !== FILES.stdin) return EOF;
      streams.input.putBack(String.fromCharCode(byte & 0xff));
      return byte & 0xff;
    },
    fread: (buffer: number, each: number, count: number, file: number) =>
      each && Math.floor(read(file - 1, buffer, each * count) / each),
    fwrite: (buffer: number, each: number, count: number, file: number) =>
      write(file - 1, buffer, each * count) > 0 ? count : 0,
    fflush: () => streams.flush(),
    fclose: () => streams.flush(),
    feof: (file: number) => file === FILES.stdin && streams.input.isAtEnd,
    clearerr: () => void (streams.input.isAtEnd = false),
    fileno: (file: number) => file - 1,
    // No stream can fail, and buffering does not change what is written.
    ferror: () => 0,
    setbuf: () => 0,
    setvbuf: () => 0,
    fopen: () => process.fail("ENOENT", 0),
    strerror(error: number) {
      if (!errorStrings.has(error)) errorStrings.set(error, process.duplicate(errorText(process.system.family, error)));
      return errorStrings.get(error);
    },
    perror(prefix: number) {
      const text = prefix ? process.string(prefix) : "";
      streams.write(2, `${text && `${text}: `}${process.lastError()}\n`);
    },
  };
}
