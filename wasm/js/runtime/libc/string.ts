// <string.h> and <strings.h>.

import { toLower } from "./ctype.js";
import { size, type Functions, type Process } from "./process.js";

export function string(process: Process): Functions {
  const byteAt = (address: number) => process.byteAt(address);
  const found = (address: number, index: number) => (index < 0 ? 0 : address + index);
  const withEnd = (text: number) => process.read(text, process.length(text) + 1);
  const memmove = (to: number, from: number, count: number) => {
    process.slice(to, size(count)).set(process.read(from, size(count)));
    return to;
  };
  const memset = (to: number, byte: number, count: number) => {
    process.slice(to, size(count)).fill(byte);
    return to;
  };
  const comparison =
    (stopsAtZero: boolean, fold = (byte: number) => byte) =>
    (a: number, b: number, count = Infinity) => {
      for (let index = 0; index < size(count); index++) {
        const [x, y] = [fold(byteAt(a + index)), fold(byteAt(b + index))];
        if (x !== y || (x === 0 && stopsAtZero)) return x - y;
      }
      return 0;
    };
  /** The length of the prefix whose bytes are all in the set, or all outside it. */
  const span = (text: number, set: number, isInside: boolean) => {
    const members = process.read(set, process.length(set));
    let length = 0;
    while (byteAt(text + length) !== 0 && members.includes(byteAt(text + length)) === isInside) length++;
    return length;
  };
  const strtok_r = (text: number, set: number, saved: number) => {
    const from = text || process.loadWord(saved);
    const start = from + span(from, set, true);
    const end = start + span(start, set, false);
    process.storePointer(saved, byteAt(end) === 0 ? end : end + 1);
    process.write(end, "\0");
    return start === end ? 0 : start;
  };
  const strncat = (to: number, from: number, count = Infinity) => {
    process.write(to + process.length(to), `${process.string(from, size(count))}\0`);
    return to;
  };
  const strcpy = (to: number, from: number) => memmove(to, from, process.length(from) + 1);
  const strlcpy = (to: number, from: number, room: number) => {
    if (room !== 0) process.write(to, `${process.string(from, size(room) - 1)}\0`);
    return process.length(from);
  };
  const bzero = (to: number, count: number) => memset(to, 0, count);
  const strndup = (text: number, count = Infinity) => process.duplicate(process.string(text, size(count)));
  const [memcmp, strncmp, strncasecmp] = [comparison(false), comparison(true), comparison(true, toLower)];
  const tokenState = process.reserve(8);
  return {
    memmove,
    memset,
    memcmp,
    bzero,
    strcpy,
    strlcpy,
    strncat,
    strncmp,
    strncasecmp,
    strndup,
    strtok_r,
    memcpy: memmove,
    bcmp: memcmp,
    strcmp: strncmp,
    strcoll: strncmp,
    strcasecmp: strncasecmp,
    strdup: strndup,
    strcat: (to: number, from: number) => strncat(to, from),
    mempcpy: (to: number, from: number, count: number) => memmove(to, from, count) + count,
    explicit_bzero: bzero,
    memset_pattern16(to: number, pattern: number, count: number) {
      for (let done = 0; done < count; done += 16) memmove(to + done, pattern, Math.min(16, count - done));
    },
    memchr(start: number, byte: number, count: number) {
      for (let index = 0; index < size(count); index++)
        if (byteAt(start + index) === (byte & 0xff)) return start + index;
      return 0;
    },
    strlen: (text: number) => process.length(text),
    strnlen: (text: number, count: number) => process.length(text, size(count)),
    stpcpy: (to: number, from: number) => strcpy(to, from) + process.length(from),
    strncpy: (to: number, from: number, count: number) =>
      process.write(to, process.string(from, count).padEnd(count, "\0")),
    stpncpy(to: number, from: number, count: number) {
      const text = process.string(from, size(count));
      return process.write(memset(to, 0, count), text) + text.length;
    },
    strlcat(to: number, from: number, room: number) {
      const length = process.length(to, size(room));
      return length + strlcpy(to + length, from, size(room) - length);
    },
    strchr(text: number, byte: number) {
      while (byteAt(text) !== (byte & 0xff)) if (byteAt(text++) === 0) return 0;
      return text;
    },
    strrchr: (text: number, byte: number) => found(text, withEnd(text).lastIndexOf(byte & 0xff)),
    strstr: (text: number, part: number) => found(text, process.string(text).indexOf(process.string(part))),
    strspn: (text: number, set: number) => span(text, set, true),
    strcspn: (text: number, set: number) => span(text, set, false),
    strpbrk(text: number, set: number) {
      const place = text + span(text, set, false);
      return byteAt(place) === 0 ? 0 : place;
    },
    strtok: (text: number, set: number) => strtok_r(text, set, tokenState),
  };
}
