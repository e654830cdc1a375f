// `setjmp` and exceptions on wasm32, against the system's compiler and libraries.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { compile, instantiate, run } from "lowerdeck";
import { load } from "lowerdeck/runtime";
import { assertSameLines, native, needs, program, toIr, tool } from "./clang.js";

const PATHS = [0, 2].flatMap((optLevel) =>
  ["global", "dag"].map((selector) => ({ optLevel, selector, flags: ["-verify-machineinstrs"] })),
);
const fromCxx = (source, ...flags) =>
  tool("clang++", [...flags, "-w", "-S", "-emit-llvm", "-xc++", "-", "-o", "-"], source);

test("setjmp keeps values, and finds its own frame", needs("clang"), async () => {
  const expected = native(program("jumps")).stdout;
  assert.match(expected, /^kept 3 12 0.75 5000000005\n[^]*out of qsort/);
  const inputs = [
    [program("jumps"), "main.c"],
    [toIr(program("jumps"), "-O2", "-D_FORTIFY_SOURCE=2"), "main.ll"],
  ];
  for (const [source, filename] of inputs) {
    for (const path of PATHS) {
      assert.equal((await run(source, { ...path, filename })).stdout, expected, `${filename} ${JSON.stringify(path)}`);
    }
  }
});

test("a longjmp to a frame that is gone traps", async () => {
  const source = `#include <setjmp.h>
    jmp_buf gone;
    void mark(void) { setjmp(gone); }
    int main(void) { mark(); longjmp(gone, 1); }`;
  await assert.rejects(run(source, { filename: "main.c" }), /already returned/);
});

test("C++ throws, catches and casts as it does natively", needs("clang++"), async () => {
  const source = readFileSync(new URL("programs/exceptions.cpp", import.meta.url));
  tool("clang++", ["-w", "-xc++", "-", "-o", "exceptions"], source);
  const expected = String(tool("./exceptions", []));
  assert.match(expected, /^~frame 1\n[^]*caught, 0/);
  for (const flags of [["-O0"], ["-O2"], ["-O1", "--target=armv7-linux-gnueabihf"]]) {
    const ir = fromCxx(source, ...flags);
    for (const path of PATHS)
      assertSameLines((await run(ir, path)).stdout, expected, `${flags} ${JSON.stringify(path)}`);
  }
});

test(
  "an exception that nothing catches ends the program, and leaves an instance usable",
  needs("clang++"),
  async () => {
    const source = fromCxx(`#include <stdexcept>
    extern "C" int half(int n) { if (n % 2) throw std::domain_error("odd"); return n / 2; }
    int main() { return half(1); }`);
    const message = "terminate called after throwing an instance of 'std::domain_error'\n  what():  odd";
    assert.deepEqual(await run(source), { stdout: "", stderr: `${message}\n`, exitCode: 134 });
    const { exports } = await instantiate(source);
    assert.throws(() => exports.half(3), { name: "ExitError", exitCode: 134, message });
    assert.equal(exports.half(8), 4);
  },
);

const OWN_LANGUAGE = `declare i32 @_Unwind_RaiseException(ptr)
  declare i32 @personality(...)
  declare double @ask()
  @error = global i32 41
  define double @risky(i32 %fails) noinline {
    %is = icmp ne i32 %fails, 0
    br i1 %is, label %bad, label %good
  bad:
    call i32 @_Unwind_RaiseException(ptr @error)
    unreachable
  good:
    %r = call double @ask()
    ret double %r
  }
  @pointer = global ptr @risky
  define double @attempt(i32 %fails) personality ptr @personality {
    %callee = load ptr, ptr @pointer
    %r = invoke double %callee(i32 %fails) to label %done unwind label %pad
  done:
    ret double %r
  pad:
    %caught = landingpad { ptr, i32 } catch ptr null
    %object = extractvalue { ptr, i32 } %caught, 0
    %code = load i32, ptr %object
    %f = sitofp i32 %code to double
    ret double %f
  }`;

test("another language catches its own exceptions, and none of JavaScript's", needs("wat2wasm"), async () => {
  const { bytes } = compile(OWN_LANGUAGE, { emit: "wasm" });
  let ask = () => 0.5;
  const imports = { env: { ask: () => ask() } };
  const { exports } = await load(bytes, imports);
  assert.deepEqual(
    [0, 1, 1, 0].map((fails) => exports.attempt(fails)),
    [0.5, 41, 41, 0.5],
  );
  ask = () => assert.fail("mine");
  assert.throws(() => exports.attempt(0), { message: "mine" });
  const text = compile(OWN_LANGUAGE, { target: "wasm32" }).text;
  assert(WebAssembly.validate(tool("wat2wasm", ["--enable-exceptions", "-", "--output=-"], text)));
});
