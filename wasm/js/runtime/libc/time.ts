// <time.h>. The time zone is UTC, and the locale is C's.

import { size, type Functions, type Process } from "./process.js";

const DAY_MS = 86_400_000;
const DAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const MONTHS = "January February March April May June July August September October November December".split(" ");

/** The `int`s that every `struct tm` starts with. */
const FIELDS = ["second", "minute", "hour", "day", "month", "year", "weekday", "yearDay"] as const;
type Moment = Record<(typeof FIELDS)[number], number>;
const FIRST_YEAR = 1900;

const SHORTHANDS: Record<string, string> = {
  c: "%a %b %e %H:%M:%S %Y",
  D: "%m/%d/%y",
  F: "%Y-%m-%d",
  h: "%b",
  r: "%I:%M:%S %p",
  R: "%H:%M",
  T: "%H:%M:%S",
  x: "%m/%d/%y",
  X: "%H:%M:%S",
};

/** Fields may be out of range, and carry into the next. */
function millisecondsOf({ year, month, day, hour, minute, second }: Moment): number {
  return new Date(0).setUTCFullYear(year + FIRST_YEAR, month, day) + ((hour * 60 + minute) * 60 + second) * 1000;
}

function momentOf(milliseconds: number): Moment {
  const date = new Date(milliseconds);
  return {
    second: date.getUTCSeconds(),
    minute: date.getUTCMinutes(),
    hour: date.getUTCHours(),
    day: date.getUTCDate(),
    month: date.getUTCMonth(),
    year: date.getUTCFullYear() - FIRST_YEAR,
    weekday: date.getUTCDay(),
    yearDay: Math.floor((milliseconds - new Date(0).setUTCFullYear(date.getUTCFullYear())) / DAY_MS),
  };
}

const sinceMonday = ({ weekday }: Moment) => (weekday + 6) % 7;
/** ISO 8601 counts a week to the year of its Thursday. */
const thursdayOf = (moment: Moment) =>
  momentOf(millisecondsOf({ ...moment, month: 0, day: moment.yearDay + 4 - sinceMonday(moment) }));

/** Text, or a number with its width and what pads it. */
type Piece = string | [value: number, width: number, padding?: string];

const CONVERSIONS: Record<string, (moment: Moment) => Piece> = {
  a: ({ weekday }) => DAYS[weekday]?.slice(0, 3) ?? "?",
  A: ({ weekday }) => DAYS[weekday] ?? "?",
  b: ({ month }) => MONTHS[month]?.slice(0, 3) ?? "?",
  B: ({ month }) => MONTHS[month] ?? "?",
  C: ({ year }) => [Math.floor((year + FIRST_YEAR) / 100), 2],
  d: ({ day }) => [day, 2],
  e: ({ day }) => [day, 2, " "],
  g: (moment) => [(thursdayOf(moment).year + FIRST_YEAR) % 100, 2],
  G: (moment) => [thursdayOf(moment).year + FIRST_YEAR, 1],
  H: ({ hour }) => [hour, 2],
  I: ({ hour }) => [hour % 12 || 12, 2],
  j: ({ yearDay }) => [yearDay + 1, 3],
  k: ({ hour }) => [hour, 2, " "],
  l: ({ hour }) => [hour % 12 || 12, 2, " "],
  m: ({ month }) => [month + 1, 2],
  M: ({ minute }) => [minute, 2],
  n: () => "\n",
  p: ({ hour }) => (hour < 12 ? "AM" : "PM"),
  s: (moment) => [millisecondsOf(moment) / 1000, 1],
  S: ({ second }) => [second, 2],
  t: () => "\t",
  u: (moment) => [sinceMonday(moment) + 1, 1],
  U: ({ yearDay, weekday }) => [Math.floor((yearDay + 7 - weekday) / 7), 2],
  V: (moment) => [Math.floor(thursdayOf(moment).yearDay / 7) + 1, 2],
  w: ({ weekday }) => [weekday, 1],
  W: (moment) => [Math.floor((moment.yearDay + 7 - sinceMonday(moment)) / 7), 2],
  y: ({ year }) => [(year + FIRST_YEAR) % 100, 2],
  Y: ({ year }) => [year + FIRST_YEAR, 1],
  z: () => "+0000",
  Z: () => "UTC",
  "%": () => "%",
};

/** GNU's flags, by what they pad with. */
const PADDINGS: Record<string, string> = { "-": "", _: " ", 0: "0" };

function format(template: string, moment: Moment): string {
  return template.replace(/%([-_0]?)[EO]?(.)/gs, (whole, flag: string, letter: string) => {
    const longer = SHORTHANDS[letter];
    const piece = longer ? format(longer, moment) : (CONVERSIONS[letter]?.(moment) ?? whole);
    if (typeof piece === "string") return piece;
    const [value, width, padding = "0"] = piece;
    return String(value).padStart(width, PADDINGS[flag] ?? padding);
  });
}

export function time(process: Process): Functions {
  const { system } = process;
  const sharedMoment = process.reserve(64);
  const sharedText = process.reserve(64);
  const zoneName = process.reserve(4);
  const loadSigned = (address: number, bytes: number) => Number(BigInt.asIntN(8 * bytes, process.load(address, bytes)));
  const load = (address: number) =>
    Object.fromEntries(FIELDS.map((name, index) => [name, loadSigned(address + 4 * index, 4)])) as Moment;
  const store = (address: number, milliseconds: number) => {
    const moment = momentOf(milliseconds);
    if (Number.isNaN(moment.year)) return process.fail("EOVERFLOW", 0);
    [...FIELDS.map((name) => moment[name]), 0].forEach((value, index) => process.storeWord(address + 4 * index, value));
    if (system.family !== "windows") {
      const offsetField = address + Math.ceil(36 / system.pointerBytes) * system.pointerBytes;
      process.storePointer(offsetField, 0);
      process.storePointer(offsetField + system.pointerBytes, process.write(zoneName, "UTC\0"));
    }
    return address;
  };
  const millisecondsAt = (seconds: number) => 1000 * loadSigned(seconds, system.timeBytes);
  const gmtime = (seconds: number, result: number) => store(result, millisecondsAt(seconds));
  const asctime = (moment: Moment, buffer: number) => process.write(buffer, format("%c\n\0", moment));
  const mktime = (address: number) => {
    const milliseconds = millisecondsOf(load(address));
    return store(address, milliseconds) === 0 ? -1 : milliseconds / 1000;
  };
  const now = (bytes: number) => (result: number) => {
    const seconds = Math.floor(process.clock.now() / 1000);
    if (result !== 0) process.store(result, bytes, seconds);
    return seconds;
  };
  /** A `timespec` or a `timeval`. */
  const storeNow = (address: number, partsPerSecond: number) => {
    const milliseconds = process.clock.now();
    process.store(address, system.timeBytes, Math.floor(milliseconds / 1000));
    const parts = Math.floor(((milliseconds % 1000) * partsPerSecond) / 1000);
    process.store(address + system.timeBytes, system.longBytes, parts);
  };
  const difftime = (later: number, earlier: number) => later - earlier;
  return {
    clock: () => (process.clock.running() / 1000) * system.clocksPerSecond,
    time: now(system.timeBytes),
    time32: now(4),
    time64: now(8),
    difftime,
    difftime32: difftime,
    difftime64: difftime,
    clock_gettime: (_clock: number, result: number) => storeNow(result, 1e9),
    gettimeofday: (result: number) => storeNow(result, 1e6),
    timespec_get(result: number, base: number) {
      storeNow(result, 1e9);
      return base;
    },
    sleep: (seconds: number) => process.clock.skip(1000 * size(seconds)),
    usleep: (microseconds: number) => process.clock.skip(size(microseconds) / 1000),
    nanosleep: (length: number) =>
      process.clock.skip(millisecondsAt(length) + process.loadWord(length + system.timeBytes) / 1e6),
    gmtime_r: gmtime,
    localtime_r: gmtime,
    gmtime: (seconds: number) => gmtime(seconds, sharedMoment),
    localtime: (seconds: number) => gmtime(seconds, sharedMoment),
    mktime,
    timegm: mktime,
    tzset: () => 0,
    asctime: (moment: number) => asctime(load(moment), sharedText),
    asctime_r: (moment: number, buffer: number) => asctime(load(moment), buffer),
    ctime: (seconds: number) => asctime(momentOf(millisecondsAt(seconds)), sharedText),
    ctime_r: (seconds: number, buffer: number) => asctime(momentOf(millisecondsAt(seconds)), buffer),
    strftime(buffer: number, room: number, template: number, moment: number) {
      const text = format(process.string(template), load(moment));
      if (text.length >= size(room)) return 0;
      process.write(buffer, `${text}\0`);
      return text.length;
    },
  };
}
