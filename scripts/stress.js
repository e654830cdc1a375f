// Compiles random modules from llvm-stress for every target, with the machine verifier on.
// Usage: npm run stress -- [FIRST-LAST] [COMMAND]. The default is seeds 1 to 500, with a fresh release build.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { LLVM_BIN } from "./references.js";
import { ROOT, TaskError, outputOf, run } from "./system.js";

const MACHINES = [
  "-mtriple=x86_64-linux-gnu",
  "-mtriple=x86_64-linux-gnu -mcpu=x86-64-v3",
  "-mtriple=aarch64-linux-gnu",
  "-mtriple=armv7-linux-gnueabihf",
  "-mtriple=riscv64-linux-gnu",
  "-mtriple=riscv32-unknown-elf",
  "-mtriple=wasm32-wasi",
  "-mtriple=wasm32-wasi -mattr=+simd128",
];

function buildCommand() {
  run("cargo", ["build", "--release", "-p", "lowerdeck"]);
  return join(ROOT, "target/release/lowerdeck");
}

/** What is wrong, if anything. An engine validates wasm, which the machine verifier does not type-check.
 * @type {(command: string, flags: string[], input: string) => string | undefined} */
function fault(command, flags, input) {
  const args = [...flags, "-verify-machineinstrs", "-filetype=obj", "-o", "-"];
  const { status, stdout, stderr, error } = spawnSync(command, args, { input, timeout: 60_000, maxBuffer: 2 ** 28 });
  if (status !== 0) return error?.message ?? stderr.toString().trim().split("\n")[0];
  if (flags[0]?.includes("wasm") && !WebAssembly.validate(stdout)) return "the output is not valid WebAssembly";
  return undefined;
}

/** @param {string[]} args */
export function stress([seeds = "1-500", given]) {
  const [first = NaN, last = first] = seeds.split("-").map(Number);
  if (!(first <= last)) throw new TaskError("give the seeds as FIRST-LAST");
  const command = given ?? buildCommand();
  let failures = 0;
  for (let seed = first; seed <= last; seed++) {
    const input = outputOf(join(LLVM_BIN, "llvm-stress"), [`-seed=${seed}`, "-size=100"]);
    if (!input) throw new TaskError("llvm-stress is missing; `npm test` installs it, or set LLVM_BIN");
    for (const flags of MACHINES.flatMap((machine) => [`${machine} -O0`, `${machine} -O2`])) {
      const found = fault(command, flags.split(" "), input);
      if (found === undefined) continue;
      console.log(`seed ${seed}, ${flags}: ${found}`);
      failures++;
    }
  }
  if (failures > 0) throw new TaskError(`${failures} compilations failed`);
  console.log(`Seeds ${first} to ${last} compile for ${MACHINES.length} machines, at -O0 and -O2.`);
}
