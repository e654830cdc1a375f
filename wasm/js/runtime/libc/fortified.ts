// The `_chk` routines of `_FORTIFY_SOURCE`. Each is also told the room at its destination, and aborts sooner than
// write past it. Room that the compiler did not know is the largest `size_t`.

import { size, type Delegate, type Functions, type Process } from "./process.js";

/** These may fill the count that is their third argument, and the room follows it. Both are in characters. */
const COUNTED = [
  ...["memcpy", "memmove", "mempcpy", "memset", "strncpy", "stpncpy", "strlcpy", "strlcat", "read"],
  ...["wmemcpy", "wmemmove", "wmemset", "wcsncpy", "mbstowcs", "wcstombs"],
];

/** These copy a string to the start of the destination or to its end. Some take a count before the room. */
const COPYING = {
  strcpy: { measure: "strnlen", appends: false, hasCount: false },
  stpcpy: { measure: "strnlen", appends: false, hasCount: false },
  strcat: { measure: "strnlen", appends: true, hasCount: false },
  strncat: { measure: "strnlen", appends: true, hasCount: true },
  wcscpy: { measure: "wcsnlen", appends: false, hasCount: false },
  wcscat: { measure: "wcsnlen", appends: true, hasCount: false },
  wcsncat: { measure: "wcsnlen", appends: true, hasCount: true },
};

export function fortified(process: Process, call: Delegate): Functions {
  const fail = () => process.abort("*** buffer overflow detected ***: terminated\n");
  const check = (needed: number, room: number) => {
    if (size(needed) > size(room)) fail();
  };
  const functions: Functions = {
    __chk_fail: fail,
    __explicit_bzero_chk(to: number, count: number, room: number) {
      check(count, room);
      call("bzero", to, count);
    },
    __fread_chk(buffer: number, room: number, each: number, count: number, file: number) {
      check(size(each) * size(count), room);
      return call("fread", buffer, each, count, file);
    },
    // Only a line that really is too long aborts.
    __fgets_chk(buffer: number, room: number, count: number, file: number) {
      const start = process.files.tell(file - 1);
      const result = call("fgets", buffer, Math.min(count, size(room) + 1), file);
      if (result !== 0) check(process.files.tell(file - 1) - start + 1, room);
      return result;
    },
  };
  for (const name of COUNTED) {
    functions[`__${name}_chk`] = (first: number, second: number, count: number, room: number) => {
      check(count, room);
      return call(name, first, second, count);
    };
  }
  for (const [name, { measure, appends, hasCount }] of Object.entries(COPYING)) {
    functions[`__${name}_chk`] = (to: number, from: number, third: number, fourth: number) => {
      const count = hasCount ? third : Infinity;
      const room = hasCount ? fourth : third;
      const kept = appends ? call(measure, to, room) : 0;
      check(kept + call(measure, from, count) + 1, room);
      return call(name, to, from, count);
    };
  }
  // The `printf` family also takes a level of checking, which says nothing of sizes.
  for (const v of ["", "v"]) {
    functions[`__${v}printf_chk`] = (_level: number, ...rest: number[]) => call(`${v}printf`, ...rest);
    for (const name of [`${v}fprintf`, `${v}dprintf`, `${v}asprintf`]) {
      functions[`__${name}_chk`] = (to: number, _level: number, ...rest: number[]) => call(name, to, ...rest);
    }
    functions[`__${v}sprintf_chk`] = (to: number, _level: number, room: number, ...rest: number[]) => {
      const length = call(`${v}snprintf`, to, room, ...rest);
      check(length + 1, room);
      return length;
    };
    functions[`__${v}snprintf_chk`] = (to: number, count: number, _level: number, room: number, ...rest: number[]) => {
      check(count, room);
      return call(`${v}snprintf`, to, count, ...rest);
    };
  }
  return functions;
}
