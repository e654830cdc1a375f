// What a caller hands to the package: options, an entry's arguments, and imports that throw.

import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, initialize, instantiate, optimize, parse, run, trace, verify } from "lowerdeck";

const identity = (type) => `define ${type} @f(${type} %a) {\n  ret ${type} %a\n}`;
const call = (type, argument) => run(identity(type), { entry: "f", args: [argument] });

test("every function refuses an option that it does not have, and names the nearest", async () => {
  const misspelt = { name: "TypeError", message: /has no option `optlevel`; did you mean `optLevel`\?/ };
  for (const operation of [verify, parse, optimize, compile, trace]) {
    assert.throws(() => operation("", { optlevel: 0 }), misspelt);
  }
  await assert.rejects(instantiate("", {}, { optlevel: 0 }), misspelt);
  await assert.rejects(run("", { timeout: 5 }), /no option `timeout`; did you mean `timeoutMs`/);
  await assert.rejects(initialize({ wasmUrl: "x" }), /no option `wasmUrl`; did you mean `wasmURL`/);
  await assert.rejects(instantiate("", {}, { colour: "" }), /no option `colour`; it takes `target`, `features`/);
  await assert.rejects(instantiate("", { optLevel: 0 }), /options are the third argument/);
  assert.throws(() => compile("", "aarch64"), /must be an object/);
});

test("an argument is read by its parameter's type", async () => {
  const cases = [
    ["i8", "'A'", 65],
    ["i8", String.raw`'\n'`, 10],
    ["i8", 255, -1],
    ["i1", "true", 1],
    ["i1", false, 0],
    ["i32", "-0x10", -16],
    ["i32", 4294967295n, -1],
    ["i64", "9007199254740993", 9007199254740993n],
    ["float", "1.5f", 1.5],
    ["float", "1.00000005960464477539062500001", 1 + 2 ** -23],
    ["double", "-inf", -Infinity],
    ["double", 3n, 3],
    ["ptr", 0, 0n],
  ];
  for (const [type, argument, result] of cases) assert.equal((await call(type, argument)).result, result, type);
  const first = `define i8 @f(i8 %skip, ptr %p, ...) {
    %q = getelementptr i8, ptr %p, i8 %skip
    %c = load i8, ptr %q
    ret i8 %c
  }`;
  assert.equal((await run(first, { entry: "f", args: ["1", "12"] })).result, 50);
});

test("an argument that does not fit is refused", async () => {
  const cases = [
    ["i32", "abc", /needs a whole number from -2147483648 to 4294967295 for argument 1, of type `i32`, but got "abc"/],
    ["i32", "1.5f", /whole number/],
    ["i32", 1.5, /but got 1.5/],
    ["i32", undefined, /but got undefined/],
    ["i8", 1000, /from -128 to 255/],
    ["i1", 2, /`true` or `false`/],
    ["double", "1.5x", /a number such as/],
    ["ptr", true, /a string, or an address/],
    ["i128", 1, /type `i128`, which `run` cannot pass/],
    ["<2 x i32>", 1, /type `<2 x i32>`/],
  ];
  for (const [type, argument, message] of cases) await assert.rejects(call(type, argument), { message }, type);
  const pair = "define { i32, i32 } @f() {\n  ret { i32, i32 } zeroinitializer\n}";
  await assert.rejects(run(pair, { entry: "f" }), /returns `{ i32, i32 }`/);
  await assert.rejects(run(identity("i8"), { entry: "f" }), /takes 1 argument, but `args` has 0/);
});

const FRAMES = `declare void @host(ptr)
define i32 @f(i32 %divisor) {
  %room = alloca [1024 x i8]
  store i32 %divisor, ptr %room
  call void @host(ptr %room)
  %kept = load i32, ptr %room
  %r = sdiv i32 100, %kept
  ret i32 %r
}
define ptr @address() {
  ret ptr @f
}`;

test("an exception or a trap gives the stack back, however the call was made", async () => {
  let host = () => {};
  const instance = await instantiate(FRAMES, { env: { host: () => host() } });
  const { f, address, __stack_pointer: pointer, __indirect_function_table: table } = instance.exports;
  const top = pointer.value;
  assert.throws(() => f(0), WebAssembly.RuntimeError);
  assert.equal(pointer.value, top);

  host = () => assert.fail("the import's own");
  assert.throws(() => f(1), /import's own/);
  assert.throws(() => table.get(address())(1), /import's own/);
  assert.equal(pointer.value, top);

  // The outer call's frame must outlive an inner call that throws.
  host = () => {
    const inside = pointer.value;
    host = () => assert.fail("inner");
    assert.throws(() => f(1), /inner/);
    assert.equal(pointer.value, inside);
    host = () => {};
    f(50);
  };
  assert.equal(f(4), 25);

  assert(instance instanceof WebAssembly.Instance);
  table.set(address(), f);
  assert.equal(table.get(address()), f);
});
