// The compiler outlives its own failures, and long use.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ADD, script } from "./installed.js";

const PRELUDE = `import { compile, verify } from "lowerdeck";\nconst ADD = ${JSON.stringify(ADD)};`;

test("running out of memory is an error, and the next call works", () => {
  const text = `${PRELUDE}
    const overLimit = ["; " + "x".repeat(40e6), "@a = global { i8, [100000000 x i8] } { i8 1, [100000000 x i8] undef }"];
    for (const source of overLimit) {
      try {
        compile(source, { emit: "object" });
      } catch ({ errors: [{ id, text }] }) {
        console.log(id, text, compile(ADD).text.includes("add:"));
      }
    }`;
  assert.equal(script(text, "--wasm-max-mem-pages=512"), "limit the compiler ran out of memory true\n".repeat(2));
});

test("overflowing the engine's stack is an error, and the next call works", () => {
  const text = `${PRELUDE}
    const nested = "@a = global " + "[1 x ".repeat(250) + "i8" + "]".repeat(250) + " zeroinitializer";
    const seen = new Set();
    function descend(depth) {
      try {
        descend(depth + 1);
      } catch {}
      if (depth % 50 === 0 && !seen.has("valid")) seen.add(verify(nested).errors[0]?.id ?? "valid");
    }
    verify(nested);
    descend(1);
    console.log(...seen, compile(ADD).text.includes("add:"));`;
  assert.equal(script(text), "internal valid true\n");
});

test("memory stays flat over 10,000 compiles", () => {
  const text = `${PRELUDE}
    const targets = ["x86_64", "aarch64", "armv7", "riscv32", "riscv64", "wasm32"];
    const { Instance } = WebAssembly;
    const instances = [];
    WebAssembly.Instance = function (...args) {
      return instances[instances.push(new Instance(...args)) - 1];
    };
    function usageAfter(count) {
      for (let round = 0; round < count; round++) {
        const source = ADD.replace("@add", "@f" + round).replace("add i32", round % 7 ? "add i32" : "add i64");
        try {
          compile(source, { target: targets[round % 4], emit: round % 3 ? "object" : "assembly" });
        } catch (error) {
          if (round % 7) throw error;
        }
      }
      gc();
      return [instances.length, instances[0].exports.memory.buffer.byteLength, process.memoryUsage().heapUsed];
    }
    console.log(JSON.stringify([usageAfter(500), usageAfter(10000)]));`;
  const [[, memory, heap], [instances, laterMemory, laterHeap]] = JSON.parse(script(text, "--expose-gc"));
  assert.equal(instances, 1);
  assert(laterMemory <= memory + (1 << 16), `the module's memory grew from ${memory} to ${laterMemory} bytes`);
  assert(laterHeap <= heap + (1 << 19), `the heap grew from ${heap} to ${laterHeap} bytes`);
});
