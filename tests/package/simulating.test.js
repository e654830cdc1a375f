// `simulate`: programs do what they do natively, and every moment can be come back to.

import assert from "node:assert/strict";
import { test } from "node:test";
import { RunError, simulate } from "lowerdeck";
import { assertSameLines, native, needs, program, toIr } from "./clang.js";

const TRIPLES = [
  "x86_64-linux-gnu",
  "aarch64-linux-gnu",
  "armv7-linux-gnueabihf",
  "riscv64-linux-gnu",
  "riscv32-unknown-elf",
];
const SYSTEMS = ["arm64-apple-macos", "x86_64-apple-macos", "x86_64-pc-windows-msvc", "x86_64-w64-windows-gnu"];
const DECLARATIONS = `typedef __SIZE_TYPE__ size_t;
  int printf(const char *, ...), scanf(const char *, ...), rand(void), atexit(void (*)(void)), _setjmp(void *);
  void *malloc(size_t), *memset(void *, int, size_t), longjmp(void *, int), absent(void);
  void qsort(void *, size_t, size_t, int (*)(const void *, const void *)); `.replaceAll("\n", "");

/** Runs a test on a machine for each target. */
function onEach(name, source, check, { flags = [], ...options } = {}) {
  test(name, needs("clang"), async () => {
    for (const triple of TRIPLES) {
      const ir = toIr(DECLARATIONS + source, `--target=${triple}`, "-fno-discard-value-names", ...flags);
      await check(await simulate(ir, { optLevel: 0, ...options }), triple);
    }
  });
}

const FACTORIAL = `int calls, items[] = {20, 21};
  int factorial(int n) { calls++; return n <= 1 ? 1 : n * factorial(n - 1); }
  int main(void) { printf("%d\\n", factorial(5) + items[1]); return calls; }`;

const functionsOf = (machine) => machine.state().frames.map((frame) => frame.function);

test("the C library gets its arguments by each ABI", needs("clang"), async () => {
  const stdin = "12,0x1f word 2.5e1 abcd\nthe next line\n";
  const expected = native(program("library"), ["first"], stdin);
  for (const triple of TRIPLES.slice(0, 2)) {
    const machine = await simulate(toIr(program("library"), "-O2", `--target=${triple}`), { args: ["first"], stdin });
    assert.deepEqual(machine.run(), { reason: "exit", exitCode: expected.exitCode });
    assertSameLines(machine.stdout, expected.stdout, triple);
  }
});

test("C runs by the conventions of macOS and Windows", async () => {
  const source = `#include <stdarg.h>
    #include <stdio.h>
    struct odd { char bytes[3]; };
    void say(const char *text, ...) { va_list list; va_start(list, text); vfprintf(stdout, text, list); }
    int last(int a, double b, int c, float d, struct odd e) { return a + b + c + d + e.bytes[2]; }
    #define ALL "%d %g %ld %s %g %lld\\n", last(1, 2, 3, 4, (struct odd){{0, 0, 5}}), .5, -3L, "four", 5., 1LL << 40
    int main(void) { printf(ALL); say(ALL); return sizeof(long); }`;
  for (const target of SYSTEMS) {
    const machine = await simulate(source, { language: "c", target, optLevel: 0 });
    assert.deepEqual(machine.run(), { reason: "exit", exitCode: target.includes("windows") ? 4 : 8 }, target);
    assert.equal(machine.stdout, "15 0.5 -3 four 5 1099511627776\n".repeat(2), target);
  }
});

onEach(
  "unnamed arguments come from registers and the stack, directly and through a list",
  `int vprintf(const char *, __builtin_va_list);
  void say(const char *text, ...) { __builtin_va_list list; __builtin_va_start(list, text); vprintf(text, list); }
  #define ALL "%d %lld %g %s %g %g %g %g %g %g %g %g %Lg %d %d %d %d %d %lld\\n", 1, -2LL, 3.5, "four", 5., 6., \\
    7., 8., 9., 10., 11., 12., 13.25L, 14, 15, 16, 17, 18, 19LL << 32
  int main(void) { printf(ALL); say(ALL); }`,
  (machine) => {
    machine.run();
    assert.equal(machine.stdout, "1 -2 3.5 four 5 6 7 8 9 10 11 12 13.25 14 15 16 17 18 81604378624\n".repeat(2));
  },
);

onEach("breakpoints and strides, both ways", FACTORIAL, (machine) => {
  const breakpoints = [{ function: "factorial" }];
  const arrivals = Array.from({ length: 5 }, () => [machine.run({ breakpoints }).reason, machine.state()]);
  assert.deepEqual(functionsOf(machine), [...Array(5).fill("factorial"), "main"]);
  assert.equal(machine.inspect().registers.filter(({ holds }) => holds === "n").length, 1);
  assert.deepEqual([machine.runBack({ breakpoints }).reason, machine.state()], arrivals[3]);
  assert.deepEqual([machine.run({ until: "out" }), functionsOf(machine).length], [{ reason: "arrived" }, 4]);
  machine.run({ until: "line" });
  const lineStart = machine.state();
  machine.run({ until: "line" });
  assert.notEqual(machine.state().location.line, lineStart.location.line);
  machine.runBack({ until: "line" });
  assert.deepEqual(machine.state(), lineStart);
  machine.back(Infinity);
  while (machine.run({ until: "over" }).reason === "arrived") assert.deepEqual(functionsOf(machine), ["main"]);
  assert.deepEqual([machine.run(), machine.stdout], [{ reason: "exit", exitCode: 5 }, "141\n"]);
  assert.throws(() => machine.run({ breakpoints: [{ function: "nowhere" }] }), RangeError);
});

onEach("sentences and frames have the program's names and values", FACTORIAL, (machine) => {
  const sentences = [];
  do sentences.push(machine.inspect().sentence);
  while (!machine.step());
  for (const wanted of [/`calls` becomes 5/, /21.* `items\[1\]`/, /becomes 120: .* times /, /^Returns to .* `main`/]) {
    assert.match(sentences.join("\n"), new RegExp(wanted, "m"));
  }
  const { lines, furthest } = machine.inspect();
  const counted = lines.reduce((sum, { count }) => sum + count, 0);
  assert.equal(counted + 1, furthest, "all but `printf` is on some line");
  machine.back(Infinity);
  machine.run({ breakpoints: [{ function: "factorial" }] });
  machine.run({ breakpoints: [{ function: "factorial" }] });
  const caller = machine.inspect().frames[1];
  assert.equal(machine.read(caller.find(({ name }) => name === "n").address, 1)[0], 5);
  assert.match(caller.find(({ kind }) => kind === "return-address").leads, /of `main`/);
});

onEach(
  "callbacks are stepped through, and input, output and the heap are undone",
  `long buffer[64];
  int order(const void *a, const void *b) { if (*(int *)a < 0) longjmp(buffer, 7); return *(int *)a - *(int *)b; }
  void bye(void) { printf("bye\\n"); }
  int main(void) {
    int *all = malloc(3 * sizeof *all);
    atexit(bye);
    scanf("%d %d %d", all, all + 1, all + 2);
    qsort(all, 3, sizeof *all, order);
    printf("%d %d %d %d\\n", all[0], all[1], all[2], rand());
    all[0] = all[1] = -1;
    int code = _setjmp(buffer);
    if (!code) qsort(all, 3, sizeof *all, order);
    return code;
  }`,
  (machine) => {
    machine.run({ breakpoints: [{ function: "order" }] });
    assert.deepEqual([functionsOf(machine), machine.inspect().heap.at(-1).size], [["order", "qsort", "main"], 16]);
    const moment = () => [machine.state(), machine.stdout, machine.read(machine.state().stackPointer, 64)];
    const moments = [];
    do moments.push(moment());
    while (!machine.step());
    const end = [{ reason: "exit", exitCode: 7 }, "1 2 3 1804289383\nbye\n"];
    assert.deepEqual([machine.run(), machine.stdout], end);
    for (const earlier of moments.reverse()) {
      machine.back();
      assert.deepEqual(moment(), earlier);
    }
    machine.back(Infinity);
    assert.deepEqual([machine.run(), machine.stdout], end);
  },
  { stdin: "3 1 2" },
);

const CHURN = `unsigned cells[1 << 18];
  int main(void) { for (unsigned turn = 0; ; turn++) cells[turn * 2654435761u >> 14] += turn; }`;

onEach(
  "a thinned history is still exact",
  CHURN,
  (machine) => {
    const { address, size } = machine.inspect().globals[0];
    machine.step(700_000);
    const before = [machine.state(), machine.read(address, size)];
    machine.step(4_000_000);
    machine.back(4_000_000);
    assert.deepEqual([machine.state(), machine.read(address, size)], before);
  },
  { maxHistoryBytes: 4 << 20 },
);

onEach(
  "a full history forgets its oldest moments",
  CHURN,
  (machine) => {
    machine.step(2_000_000);
    machine.back(Infinity);
    assert.deepEqual([machine.executed > 0, machine.executed], [true, machine.inspect().earliest]);
  },
  { maxHistoryBytes: 1 << 19 },
);

const FAULTS = [
  ["return *null;", /read of address 0x0, through a null pointer/],
  ['*(char *)"text" = 1;', /write to .* read-only/],
  ["return 1 / zero;", /division by zero/],
  ["return main() + 1;", /stack overflow/],
  ["((void (*)(void))null)();", /jump to the null address/],
  ["memset(null, 0, zero + 99);", /given a null pointer/],
  ["absent();", /does not define: `absent`/],
  ["for (;;) malloc(1 << 20);", /memory limit/],
];

for (const [statement, cause] of FAULTS) {
  const source = `int *volatile null; volatile int zero; int main(void) { ${statement} return 0; }`;
  const check = (machine) => {
    const stop = machine.run();
    assert.match(stop.message.text, cause);
    assert.match(stop.message.text, /in `main` on line \d+/);
    assert.match(stop.message.notes[0], /the instruction is `\w/);
    machine.back();
    assert.deepEqual(machine.run(), stop);
  };
  onEach(`\`${statement}\` is a fault with its cause`, source, check, { maxMemoryBytes: 4 << 20 });
}

onEach(
  "an overrun shows on the canary before it is caught",
  "int main(void) { char name[8]; for (int at = 0; at < 20; at++) name[at] = 65; return 0; }",
  (machine) => {
    const canary = () => machine.inspect().frames[0].find(({ kind }) => kind === "canary");
    const seen = new Set();
    while (functionsOf(machine)[0] === "main" && !machine.step()) seen.add(canary()?.overwritten);
    assert.deepEqual(
      [...seen].filter((state) => state !== undefined),
      [false, true],
    );
    assert.match(machine.run().message.text, /a local array was overrun/);
  },
  { flags: ["-fstack-protector-strong"] },
);

test("any function can be the entry, and machines do not share state", async () => {
  const source =
    "define double @scale(i8 signext %n, double %x) {\n" +
    "%f = sitofp i8 %n to double\n%r = fmul double %f, %x\nret double %r\n}";
  const machines = [];
  for (const target of TRIPLES) machines.push(await simulate(source, { target, entry: "scale", args: [-3, "1.5"] }));
  for (const machine of machines) assert.deepEqual(machine.run(), { reason: "exit", exitCode: 0, result: -4.5 });
  assert.throws(() => machines[0].read(0n, 1), RangeError);
  await assert.rejects(simulate(source), RunError);
  await assert.rejects(simulate(source, { target: "wasm32" }), /use `run`/);
});
