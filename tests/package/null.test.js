// What wasm would let pass at the edge of a program: null pointers, and the spare bits of narrow integers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, instantiate, run } from "lowerdeck";
import { describe } from "../../wasm/dist/runtime/program.js";

/** `%p` is null, in a way that the compiler can or cannot see. The use is on line 4. */
const program = (pointer, use) => `@none = global ptr null
define i32 @main() {
  %p = ${pointer}
  ${use}
  ret i32 0
}
@room = global [64 x i8] zeroinitializer
@length = global i64 64
declare i64 @strlen(ptr)
declare i32 @strcmp(ptr, ptr)`;

const POINTERS = ["load volatile ptr, ptr @none", "getelementptr i8, ptr null, i64 0"];
const USES = [
  "store i32 7, ptr %p",
  "%unused = load i32, ptr %p",
  "%field = getelementptr inbounds i8, ptr %p, i64 400000000  store i8 1, ptr %field",
  "%n = load volatile i64, ptr @length  %item = getelementptr [9999 x i64], ptr %p, i64 %n  store i8 1, ptr %item",
  "%before = getelementptr i8, ptr %p, i64 -8  store i8 1, ptr %before",
  "atomicrmw add ptr %p, i32 1 seq_cst",
  "call void %p()",
  "call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 999, i1 false)",
  "call void @llvm.memcpy.p0.p0.i64(ptr @room, ptr %p, i64 64, i1 false)",
  "call i64 @strlen(ptr %p)",
  "call i32 @strcmp(ptr @room, ptr %p)",
];

for (const options of [{ optLevel: 0 }, { optLevel: 2 }, { selector: "dag", target: "wasm32" }]) {
  test(`a null pointer traps on its line, with ${JSON.stringify(options)}`, async () => {
    for (const source of POINTERS.flatMap((pointer) => USES.map((use) => program(pointer, use)))) {
      const { errors } = await run(source, options).catch((error) => error);
      assert.match(errors?.[0].text ?? "no trap", /null/, source);
      assert.equal(errors[0].location.line, 4, source);
    }
  });
}

test("copying no bytes from null is no trap", async () => {
  const copy = `%n = load volatile i64, ptr @none  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %p, i64 %n, i1 false)`;
  assert.equal((await run(program(POINTERS[0], copy))).exitCode, 0);
});

test("only a stand-alone module can trap on null, and instantiate leaves low addresses usable", async () => {
  const source = "define i32 @get(ptr %p) {\n  %v = load i32, ptr %p\n  ret i32 %v\n}";
  assert.equal((await instantiate(source)).exports.get(0), 0);
  assert.throws(() => compile(source, { target: "wasm32", emit: "object", flags: ["-trap-on-null"] }), /stand-alone/);
});

test("narrow integers are in their range on the way in and out", async () => {
  const truncating = (type) => `define ${type} @f(i64 %a) {
    %r = trunc i64 %a to ${type.split(" ").at(-1)}
    ret ${type.split(" ").at(-1)} %r
  }`;
  const results = { i8: -24, "zeroext i8": 232, "signext i8": -24, i1: 0, i10: -24, i33: 1000n };
  for (const [type, result] of Object.entries(results)) {
    const argument = (1n << 40n) + 1000n;
    assert.equal((await run(truncating(type), { entry: "f", args: [argument] })).result, result, type);
    assert.equal((await instantiate(truncating(type))).exports.f(argument), result, type);
  }
  const widening = "define i32 @f(i8 zeroext %a) {\n  %r = zext i8 %a to i32\n  ret i32 %r\n}";
  assert.equal((await instantiate(widening)).exports.f(1000), 232);
});

test("the custom section has the size of long, and the IR types of what is exported", () => {
  const sectionFor = (triple) => {
    const source = `target triple = "${triple}"
      define internal void @hidden() { ret void }
      define float @f(i1 zeroext %a, ptr %b) { ret float 0.0 }`;
    return describe(new WebAssembly.Module(compile(source, { target: "wasm32", emit: "wasm" }).bytes));
  };
  const triples = ["x86_64-pc-windows-msvc", "x86_64-w64-windows-gnu", "x86_64-linux-gnu", "wasm32-wasi"];
  assert.deepEqual(
    triples.map((triple) => sectionFor(triple).longBytes),
    [4, 4, 8, 4],
  );
  const params = [
    { type: "i1", passing: "zeroext" },
    { type: "ptr", passing: "" },
  ];
  assert.deepEqual([...sectionFor(triples[0]).entries.values()], [{ result: { type: "float", passing: "" }, params }]);
});
