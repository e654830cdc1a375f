// The C library of `run`: against the system's, and against stated values where a system cannot be run here.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { run } from "lowerdeck";
import { assertSameLines, native, needs, program, toIr } from "./clang.js";

const runC = (source, flags, options) => run(toIr(source, ...flags), options);

test("positions, wide strings, %m, %ms and division are as in the system's library", needs("clang"), async () => {
  const expected = native(program("text")).stdout;
  assert.match(expected, /^\[three 255 2.5 0xff -5000000000 %\]/);
  for (const target of ["x86_64-linux-gnu", "aarch64-linux-gnu", "armv7-linux-gnueabihf", "wasm32-wasi"]) {
    const flags = ["-fno-builtin", `--target=${target}`, "-O1", "-D_FORTIFY_SOURCE=2"];
    assertSameLines((await runC(program("text"), flags)).stdout, expected, target);
  }
});

/** How many units in the last place a function may be from glibc's. The rest must be exact. */
const TOLERANCES = [
  [/^tgamma\(/, 16n],
  [/^(lgamma|erfc?)\(/, 6n],
  [/^(a?(sin|cos|tan)h?|atan2|exp|exp2|expm1|log|log2|log10|log1p|cbrt|pow|hypot)\(/, 2n],
  // A `float` is shown as a `double`, which has 29 more bits.
  [/^(a?(sin|cos|tan)h?|atan2|exp|exp2|expm1|log|log2|log10|log1p|cbrt|pow|[tl]gamma|erfc?)f\(/, 2n << 29n],
];

test("maths and conversions round as glibc's do, with its NaNs and errno", needs("clang"), async () => {
  const expected = native(program("reals")).stdout.split("\n");
  const actual = (await runC(program("reals"), ["-fno-builtin"])).stdout.split("\n");
  const isClose = (line, other = "") => {
    const [call, bits, error] = line.split(" ");
    const [otherCall, otherBits, otherError] = other.split(" ");
    const [, tolerance] = TOLERANCES.find(([pattern]) => pattern.test(call)) ?? [];
    if (!tolerance || call !== otherCall || error !== otherError) return false;
    const distance = BigInt(`0x${bits}`) - BigInt(`0x${otherBits}`);
    return distance >= -tolerance && distance <= tolerance;
  };
  const wrong = expected.flatMap((line, index) =>
    line === actual[index] || isClose(line, actual[index]) ? [] : `${actual[index]} is not ${line}`,
  );
  assert(expected.length > 10000);
  assert.deepEqual(wrong, []);
});

test("a long double is read and written in its system's size", needs("clang"), async () => {
  const source = String.raw`int printf(const char *, ...); int scanf(const char *, ...);
    int main(void) { long double x[2] = {0, 7}; scanf("%Lf", x); printf("%.20Lf %Lg %d", x[0], x[1], 3); }`;
  const tenths = {
    "aarch64-linux-gnu": "0.10000000000000000000",
    "riscv64-linux-gnu": "0.10000000000000000000",
    "wasm32-wasi": "0.10000000000000000000",
    "armv7-linux-gnueabihf": "0.10000000000000000555",
    "arm64-apple-macos": "0.10000000000000000555",
    "x86_64-pc-windows-msvc": "0.10000000000000000555",
  };
  for (const [target, tenth] of Object.entries(tenths)) {
    assert.equal((await runC(source, [`--target=${target}`], { stdin: "0.1" })).stdout, `${tenth} 7 3`, target);
  }
});

test("time fills a time_t and no more", needs("clang"), async () => {
  const source = "#include <time.h>\nint main(void) { time_t t[2] = {0, 9}; return time(t) == t[0] ? t[1] : 1; }";
  for (const target of ["armv7-linux-gnueabihf", "wasm32-wasi", "x86_64-linux-gnu"]) {
    assert.equal((await runC(source, [`--target=${target}`])).exitCode, 9, target);
  }
});

/** Each fills `b` or `w`, which have 8 characters, when `n` is 8. `s` and `t` are strings of `n - 1` characters. */
const FILLERS = [
  ...["memcpy", "memmove", "mempcpy", "strncpy", "stpncpy"].map((name) => `${name}(b, s, n, ROOM)`),
  ...["strlcpy", "strlcat"].map((name) => `${name}(b, s, n, ROOM)`),
  ...["wmemcpy", "wmemmove", "wcsncpy"].map((name) => `${name}(w, t, n, ROOM)`),
  ...["memset(b, 1, n, ROOM)", "wmemset(w, 1, n, ROOM)", "explicit_bzero(b, n, ROOM)"],
  ...["strcpy(b, s, ROOM)", "stpcpy(b, s, ROOM)", "strcat(b, s + 1, ROOM)", "strncat(b, s, n - 2, ROOM)"],
  ...["wcscpy(w, t, ROOM)", "wcscat(w, t + 1, ROOM)", "wcsncat(w, t, n - 2, ROOM)"],
  ...["mbstowcs(w, s, n, ROOM)", "wcstombs(b, t, n, ROOM)"],
  ...['sprintf(b, 1, ROOM, "%s", s)', 'snprintf(b, n, 1, ROOM, "")'],
  ...['vsprintf(b, 1, ROOM, "%s", list)', 'vsnprintf(b, n, 1, ROOM, "", list)'],
  ...["fgets(b, ROOM, (int)n, stdin)", "fgets_unlocked(b, ROOM, (int)n, stdin)"],
  ...["fread(b, ROOM, n, 1ul, stdin)", "read(0, b, n, ROOM)"],
];

test("a _chk routine fills its buffer, and aborts at one character more", needs("clang"), async () => {
  const names = FILLERS.map((call) => call.split("(")[0]);
  const declare = (name) =>
    /^sn?printf/.test(name)
      ? `int __${name}_chk(char *, ${name === "snprintf" ? "long, " : ""}int, long, char *, ...);`
      : `int __${name}_chk();`;
  const cases = FILLERS.map((call, index) => `case ${index}: __${call.replace("(", "_chk(")}; break;`);
  const source = `${names.map(declare).join("\n")}
    extern void *stdin;
    char b[16] = "x"; int w[16] = {'x'};
    static void fill(int which, long n, long ROOM, char *s, int *t, ...) {
      __builtin_va_list list; __builtin_va_start(list, t);
      switch (which) { ${cases.join("\n")} }
    }
    int attempt(int which, long n, long room) {
      char *s = "12345678" + 9 - n;
      fill(which, n, room, s, L"12345678" + 9 - n, s);
      return b[8] | w[8];
    }`;
  const ir = toIr(source, "-fno-builtin", "-std=gnu17");
  const attempt = (...args) => run(ir, { entry: "attempt", args, stdin: "123456789012\n", optLevel: 0 });
  for (const [index, name] of names.entries()) {
    const [fits, overflows, unknown] = await Promise.all([
      attempt(index, 8, 8),
      attempt(index, 9, 8),
      attempt(index, 9, -1),
    ]);
    assert.deepEqual([fits.exitCode, fits.result, overflows.exitCode, unknown.exitCode], [0, 0, 134, 0], name);
    assert.equal(overflows.stderr, "*** buffer overflow detected ***: terminated\n", name);
  }
});

const WINDOWS_OUTPUT = `-3 99 -5 4294967295 ffffffff
28 99 -5000000000 -1 1099511627776 8589934592
2147483647 1 4294967295 -7 8
-3 -1 -5000000000 -1 -3 9007199254740993
ab 0 1 😀 2
1.1 5 xy1 -1 0 1
41 1 2
`;
const MINGW_HEADERS = "/usr/share/mingw-w64/include";
const needsMinGW =
  process.env.CI === "true" || existsSync(MINGW_HEADERS) ? needs("clang") : { skip: "MinGW is not installed" };
const MINGW = ["--target=x86_64-w64-windows-gnu", "-nostdlibinc", `-idirafter${MINGW_HEADERS}`, "-fno-builtin"];
const UCRT = ["-D_UCRT", "-D__MSVCRT_VERSION__=0xE00"];

test("programs built with MinGW's headers run", needsMinGW, async () => {
  for (const flags of [[], ["-O2", "-D__USE_MINGW_ANSI_STDIO=0"], UCRT, [...UCRT, "-O2", "-D_FORTIFY_SOURCE=2"]]) {
    const { stdout, stderr, exitCode } = await runC(program("windows"), [...MINGW, ...flags], { stdin: "-3" });
    assert.deepEqual([stdout, exitCode], [WINDOWS_OUTPUT, 134], flags.join(" "));
    assert.match(stderr, /^end\nAssertion failed: half > 0, file <stdin>, line \d+\n$/);
  }
});

test("the routines behind UCRT's inline printf and scanf obey their options", needs("clang"), async () => {
  const source = String.raw`typedef unsigned long long u64;
    void *__acrt_iob_func(unsigned);
    int __stdio_common_vfprintf(u64, void *, const char *, void *, char *);
    int __stdio_common_vfscanf(u64, void *, const char *, void *, char *);
    int __stdio_common_vsprintf(u64, char *, u64, const char *, void *, char *);
    int __stdio_common_vsprintf_s(u64, char *, u64, const char *, void *, char *);
    int __stdio_common_vsscanf(u64, const char *, u64, const char *, void *, char *);
    #define WITH_LIST(call) (const char *f, ...) { char *list; __builtin_va_start(list, f); return call; }
    char b[8] = "zzzzz";
    int say WITH_LIST(__stdio_common_vfprintf(0, __acrt_iob_func(1), f, 0, list))
    int ask_s WITH_LIST(__stdio_common_vfscanf(1, __acrt_iob_func(0), f, 0, list))
    int read_two WITH_LIST(__stdio_common_vsscanf(0, "1234", 2, f, 0, list))
    int legacy WITH_LIST(__stdio_common_vsprintf(1, b, 3, f, 0, list))
    int standard WITH_LIST(__stdio_common_vsprintf(2, b, 3, f, 0, list))
    int secure WITH_LIST(__stdio_common_vsprintf_s(0, b, 3, f, 0, list))
    int main(void) {
      long n[2] = {0, 99};
      say("%d %s|", legacy("%ld", -1234L), b);
      say("%d %s|", standard("%ld", -1234L), b);
      say("%d ", ask_s("%s %ld", b, 4, n)); say("%s %ld %ld|", b, n[0], n[1]);
      say("%d [%s]|", ask_s("%s", b, 4), b);
      read_two("%ld", n); say("%ld|", n[0]);
      say("%d", secure("%d", 12));
      secure("%d", 123);
    }`;
  const { stdout, exitCode } = await runC(source, ["--target=x86_64-pc-windows-msvc"], { stdin: "abc 5 long" });
  assert.deepEqual([stdout, exitCode], ["-1 -12zz|5 -1|2 abc 5 99|0 []|12|2", 134]);
});

test("the commonest functions of doubles give the nearest result, where an engine's do not", async () => {
  const source = `#include <math.h>
    #include <stdio.h>
    volatile double half = 0.5, angle = 2.5, tenth = 0.1;
    int main(void) { printf("%a %a %a %a", pow(2, half), exp2(half), sin(angle), cos(tenth)); }`;
  const { stdout } = await run(source, { language: "c" });
  assert.equal(stdout, "0x1.6a09e667f3bcdp+0 0x1.6a09e667f3bcdp+0 0x1.326af0dcfcab1p-1 0x1.fd712f9a817c1p-1");
});
