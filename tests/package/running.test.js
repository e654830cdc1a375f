// `instantiate` and `run`, with the system's compiler and C library as the reference.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { LowerdeckError, RunError, compile, instantiate, run } from "lowerdeck";
import { assertSameLines, folder, native, needs, program, toIr, tool } from "./clang.js";

const FRONT_ENDS = [
  ["-O0"],
  ["-O2", "-D_FORTIFY_SOURCE=2"],
  ["-O2", "--target=wasm32-wasi"],
  ["-O2", "--target=aarch64-linux-gnu"],
];
const STDIN = "12,0x1f word 2.5e1 abcd\nthe next line\n";

for (const name of ["format", "library"]) {
  test(`${name}.c does what it does with the system's C library`, needs("clang"), async () => {
    const expected = native(program(name), ["first"], STDIN);
    for (const flags of FRONT_ENDS) {
      const { stdout, exitCode } = await run(toIr(program(name), ...flags), { args: ["first"], stdin: STDIN });
      assertSameLines(stdout, expected.stdout, flags.join(" "));
      assert.equal(exitCode, expected.exitCode);
    }
  });
}

test("128-bit numbers and 16-bit floats need no compiler-rt", needs("clang"), async () => {
  assertSameLines((await run(toIr(program("wide"), "-O1"))).stdout, native(program("wide")).stdout, "wide.c");
});

test("the text assembles to a module that does the same", needs("wat2wasm"), async () => {
  const source = `@"a b" = global ptr @outside
    @outside = external global i32
    declare double @"odd\\22name"(double)
    define double @f(ptr %callee, i64 %n) {
      %at = load ptr, ptr @"a b"
      %address = ptrtoint ptr %at to i64
      %sum = add i64 %address, -5000000000
      %real = sitofp i64 %sum to double
      %half = call double @"odd\\22name"(double %real)
      %null = icmp eq ptr %callee, null
      %chosen = select i1 %null, ptr @"odd\\22name", ptr %callee
      %quarter = call double %chosen(double %half)
      %result = fadd double %quarter, 0.1
      ret double %result
    }`;
  const imports = { env: { outside: 64, 'odd"name': (x) => x / 2 } };
  tool("wat2wasm", ["-", "-o", "text.wasm"], compile(source, { target: "wasm32" }).text);
  const { instance } = await WebAssembly.instantiate(readFileSync(join(folder, "text.wasm")), imports);
  for (const { exports } of [instance, await instantiate(source, imports)]) {
    assert.equal(exports.f(0, 0n), (64 - 5e9) / 4 + 0.1);
  }
});

test("any control flow graph is structured correctly", async () => {
  let seed = 1;
  const random = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
  const graphs = Array.from({ length: 300 }, () => {
    const count = 2 + random(14);
    return Array.from({ length: count }, () => Array.from({ length: 1 + random(3) }, () => random(count)));
  });
  // Each block mixes its number into a hash, which picks the next block, until the fuel runs out.
  const define = (graph, name) => {
    const blocks = graph.map((targets, own) => {
      const sources = graph.flatMap((others, from) => others.filter((to) => to === own).map(() => from));
      const phi = (value, first) =>
        [...sources.map((from) => `[ %${value}${from}, %go${from} ]`), `[ ${first}, %entry ]`]
          .slice(0, sources.length + (own < 2))
          .join(", ");
      const inputs = (value, first) =>
        sources.length > 0 || own < 2 ? `phi i32 ${phi(value, first)}` : "add i32 0, 0";
      const cases = targets.slice(1).map((to, index) => `i32 ${index + 1}, label %b${to}`);
      return `b${own}:
        %h${own} = ${inputs("hash", "%x")}
        %f${own} = ${inputs("fuel", "40")}
        %m${own} = mul i32 %h${own}, 31
        %s${own} = add i32 %m${own}, ${own}
        %hash${own} = xor i32 %s${own}, %x
        %fuel${own} = sub i32 %f${own}, 1
        %end${own} = icmp eq i32 %fuel${own}, 0
        br i1 %end${own}, label %stop${own}, label %go${own}
      stop${own}:
        ret i32 %hash${own}
      go${own}:
        %pick${own} = urem i32 %hash${own}, ${targets.length}
        switch i32 %pick${own}, label %b${targets[0]} [ ${cases.join(" ")} ]`;
    });
    return `define i32 @f${name}(i32 %x) {\nentry:\n%odd = trunc i32 %x to i1\nbr i1 %odd, label %b1, label %b0\n${blocks.join("\n")}\n}`;
  };
  const interpret = (graph, x) => {
    let hash = x;
    for (let [block, fuel] = [x % 2, 40]; fuel > 0; fuel--) {
      hash = (Math.imul(hash, 31) + block) ^ x;
      block = graph[block][(hash >>> 0) % graph[block].length];
    }
    return hash;
  };
  for (const optLevel of [0, 2]) {
    const { exports } = await instantiate(
      graphs.map(define).join("\n"),
      {},
      { optLevel, flags: ["-verify-machineinstrs"] },
    );
    for (const [name, graph] of graphs.entries()) {
      for (let x = 1; x < 9; x++) assert.equal(exports[`f${name}`](x), interpret(graph, x), `@f${name}(${x})`);
    }
  }
});

test("missing externals are all named before anything runs", async () => {
  const source = `@count = external global i32
    declare void @first()
    declare void @unused()
    declare i32 @putchar(i32)
    define void @main() {
      call i32 @putchar(i32 10)
      call void @first()
      store i32 1, ptr @count
      ret void
    }`;
  await assert.rejects(run(source), { stdout: "", message: /define: `first`, `count`\n/ });
  await assert.rejects(instantiate(source, { env: { first() {} } }), { message: /define: `count`\n/ });
  await assert.rejects(run("define"), (error) => error instanceof LowerdeckError && !(error instanceof RunError));
});

const TRAPS = `declare void @free(ptr)
define i32 @divide(i32 %by) {
  %sum = add i32 %by, %by
  %r = sdiv i32 1, %sum
  ret i32 %r
}
define i32 @recurse(i32 %n) {
  %r = call i32 @recurse(i32 %n)  fence seq_cst
  ret i32 %r
}
define void @large_frames(ptr %outer) {
  %room = alloca [100000 x i8]
  store volatile ptr %outer, ptr %room
  call void @large_frames(ptr %room)
  ret void
}
define void @bad_free(ptr %text) {
  %inside = getelementptr i8, ptr %text, i32 4
  call void @free(ptr %inside)
  ret void
}`;

test("a trap names its function and line", async () => {
  const cases = [
    ["divide", 0, /divide by zero/, [4]],
    ["recurse", 0, /stack overflow/, [7, 8]],
    ["large_frames", 0, /stack overflow/, [13]],
    ["bad_free", "some text", /not from `malloc`/, [19]],
  ];
  for (const [entry, argument, cause, lines] of cases) {
    const { errors } = await run(TRAPS, { entry, args: [argument] }).catch((error) => error);
    assert.match(errors[0].text, cause);
    assert.match(errors[0].text, new RegExp(`in \`@${entry}\``));
    assert(lines.includes(errors[0].location.line), errors[0].text);
  }
  assert.deepEqual(await run(TRAPS, { entry: "divide", args: [7] }), {
    stdout: "",
    stderr: "",
    exitCode: 0,
    result: 0,
  });
});

const forever = (body) => `declare i32 @puts(ptr)
  declare ptr @malloc(i64)
  @text = constant [4 x i8] c"\\C3\\A9!\\00"
  define i32 @main() {
    call i32 @puts(ptr @text)
    br label %loop
  loop:
    ${body}
    br label %loop
  }`;

test("limits and cancellation stop a program, and keep what it wrote", async () => {
  await assert.rejects(run(forever(""), { timeoutMs: 200 }), { message: /time limit/ });
  const printing = run(forever("call i32 @puts(ptr @text)"), { maxOutputBytes: 8 });
  await assert.rejects(printing, { message: /output limit/, stdout: "é!\né!\n" });
  const allocating = run(forever("%p = call ptr @malloc(i64 1000)  store volatile i8 1, ptr %p"), {
    maxMemoryBytes: 1 << 20,
  });
  await assert.rejects(allocating, { message: /memory limit/, stdout: "é!\n" });
  const controller = new AbortController();
  const onStdout = (text) => controller.abort(new Error(text));
  await assert.rejects(run(forever(""), { signal: controller.signal, onStdout }), { message: "é!\n" });
});
