// What was made from formats/sample.ll in each version of each format. Add fixtures; never change or remake one.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { parse, rules, trace } from "lowerdeck";
import { execute } from "../../wasm/dist/runtime/execute.js";

const fixture = (name) => readFileSync(new URL(`formats/${name}`, import.meta.url));

/** Each path to a value, with that value's type. */
function shapes(value, path = "") {
  if (value === null) return [];
  if (typeof value !== "object") return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, part]) => shapes(part, path + (Array.isArray(value) ? "[]" : `.${key}`)));
}

function assertKeepsFields(stored, current) {
  const kept = new Set(shapes(current));
  const lost = [...new Set(shapes(stored))].filter((shape) => !kept.has(shape));
  assert.deepEqual([current.schema, lost], [stored.schema, []]);
}

test("a trace of schema 1 reads as today's do", () => {
  const [stored, current] = [JSON.parse(fixture("trace-1.json")), trace(fixture("sample.ll"), { selector: "dag" })];
  assertKeepsFields(stored, current);
  const known = new Set([...rules(), ...current.stages].map(({ id }) => id));
  const named = stored.stages.flatMap((stage) => [stage.id, ...stage.steps.map((step) => step.rule)]);
  const unknown = named.filter((id) => !known.has(id));
  assert.deepEqual(unknown, []);
});

test("an outline of schema 1 reads as today's do", () => {
  assertKeepsFields(JSON.parse(fixture("outline-1.json")), parse(fixture("sample.ll")));
});

for (const version of [1, 2]) {
  test(`a module with version ${version} of the custom section runs, and its traps are located`, async () => {
    const module = new WebAssembly.Module(fixture(`module-${version}.wasm`));
    const limits = { stdin: new Uint8Array(), files: {}, maxMemoryBytes: 1 << 20, maxOutputBytes: 100 };
    const reportsOf = async (divisor) => {
      const reports = [];
      await execute({ module, entry: "divide", args: [divisor], ...limits }, (report) => reports.push(report));
      return reports;
    };
    const [, printed, exit] = await reportsOf(3);
    assert.deepEqual([printed.text, exit.result], ["5000000000 2.5\n", 5]);
    assert.equal((await reportsOf(0)).at(-1).failure.line, 11);
  });
}
