// C programs as IR, and as the system's compiler and C library run them.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

export const folder = mkdtempSync(join(tmpdir(), "lowerdeck-"));
after(() => rmSync(folder, { recursive: true }));

const env = { ...process.env, PATH: `${process.env.LLVM_BIN ?? "/usr/lib/llvm-22/bin"}:${process.env.PATH}` };
export const tool = (name, args, input) => execFileSync(name, args, { env, input, cwd: folder, maxBuffer: 1 << 26 });
export const needs = (name) => ({
  skip: process.env.CI !== "true" && !!spawnSync(name, ["--version"], { env }).error && `${name} is not installed`,
});
export const program = (name) => readFileSync(new URL(`programs/${name}.c`, import.meta.url));
export const toIr = (source, ...flags) =>
  tool("clang", [...flags, "-w", "-S", "-emit-llvm", "-xc", "-", "-o", "-"], source);

export function native(source, args = [], input = "") {
  tool("clang", ["-w", "-fno-builtin", "-xc", "-", "-o", "native", "-lm"], source);
  const { stdout, status } = spawnSync(join(folder, "native"), args, { input, encoding: "utf8", maxBuffer: 1 << 26 });
  return { stdout, exitCode: status };
}

export function assertSameLines(actual, expected, label) {
  const lines = actual.split("\n");
  expected
    .split("\n")
    .forEach((line, index) => assert.equal(lines[index], line, `${label}: ${lines[index]} is not ${line}`));
}
