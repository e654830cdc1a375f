// Measures lowerdeck beside llc and clang, and prints the tables that docs/performance.md quotes.
// Usage: npm run bench -- [--program NAME]... [--target NAME]... [--rounds N] [--cli COMMAND] [--native-only]
// Without --cli it measures a fresh release build. --native-only leaves out the npm package.

import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { brotliCompressSync } from "node:zlib";
import { ROOT, TaskError, announce, outputOf, run } from "../../scripts/system.js";
import { PROGRAMS, TARGETS, WORK, llvm, moduleOf } from "./programs.js";
import { COLUMNS, MEASURE, SHORT_ROUNDS, cells, printTable, race, ratiosOf, times } from "./racing.js";
import { printFromSource, printSimulation } from "./whole.js";

const IN_NODE = [process.execPath, join(ROOT, "wasm/dist/bin.js")];

/** `compilers` are llc, the native command and perhaps the package's. */
function compare(program, target, compilers, rounds) {
  const flags = ["-O2", `-mtriple=${target.triple}`, ...target.flags, "-filetype=obj", moduleOf(program, target)];
  const objects = ["llc", "native", "node"].map((name) => join(WORK, `${name}.o`));
  const commands = compilers.map((compiler, index) => [...compiler, ...flags, "-o", objects[index]]);
  const [llc, native, node] = race(rounds, commands);
  const ratios = { ...ratiosOf(target, [llc, native], objects), speedInNode: node && llc.seconds / node.seconds };
  announce(`${program.name} for ${target.name}: ${cells([ratios]).join(", ")}`);
  return ratios;
}

/** The CPU time to compile one tiny function in a new process, and the bytes that each compiler is. */
function printStartAndSize(compilers, native) {
  const module = join(WORK, "tiny.ll");
  writeFileSync(module, "define i32 @next(i32 %x) {\n  %y = add i32 %x, 1\n  ret i32 %y\n}\n");
  const commands = compilers.map((compiler) => [...compiler, "-mtriple=x86_64-linux-gnu", module, "-o", "-"]);
  const starts = race(SHORT_ROUNDS, commands).map(({ seconds }) => seconds);
  const library = /=> (\S*libLLVM\S*)/.exec(outputOf("ldd", [llvm("llc")]))?.slice(1) ?? [];
  const wasm = join(ROOT, "wasm/pkg/lowerdeck_bg.wasm");
  const sizes = [[llvm("llc"), ...library], [native], [wasm]]
    .slice(0, compilers.length)
    .map((files) => files.reduce((sum, file) => sum + statSync(file).size, 0));
  const megabytes = (bytes) => `${(bytes / 1e6).toFixed(2)} MB`;
  const rows = compilers.map((compiler, index) => [
    ["`llc`, with its library", "Native command", "npm package, with Node's own start"][index],
    `${(1000 * starts[index]).toFixed(0)} ms (${times(2)(starts[index] / starts[0])})`,
    `${megabytes(sizes[index])} (${times(3)(sizes[index] / sizes[0])})`,
    compiler === IN_NODE ? megabytes(brotliCompressSync(readFileSync(wasm)).length) : "",
  ]);
  printTable(["Compiler", "Cold start", "Size", "Download, with Brotli"], rows);
}

function chosen(all, names = all.map(({ name }) => name)) {
  const unknown = names.find((wanted) => all.every(({ name }) => name !== wanted));
  if (unknown) throw new TaskError(`\`${unknown}\` is not one of: ${all.map(({ name }) => name).join(", ")}`);
  return all.filter(({ name }) => names.includes(name));
}

function main() {
  const several = { type: "string", multiple: true };
  const options = { program: several, target: several, cli: { type: "string" }, rounds: { type: "string" } };
  const { values } = parseArgs({ options: { ...options, "native-only": { type: "boolean" } } });
  const [programs, targets] = [chosen(PROGRAMS, values.program), chosen(TARGETS, values.target)];
  const rounds = Number(values.rounds ?? 3);
  if (!Number.isInteger(rounds) || rounds < 1) throw new TaskError("--rounds takes a whole number, from 1");

  mkdirSync(WORK, { recursive: true });
  run(llvm("clang"), ["-O2", join(ROOT, "tests/bench/measure.c"), "-o", MEASURE]);
  if (!values.cli) run("cargo", ["build", "--release", "-p", "lowerdeck"]);
  if (!values["native-only"]) run("npm", ["run", "prepare"]);
  const native = values.cli ?? join(ROOT, "target/release/lowerdeck");
  const compilers = [[llvm("llc")], [native], ...(values["native-only"] ? [] : [IN_NODE])];

  const rows = targets.flatMap((target) => {
    const suited = programs.filter((program) => program.except !== target.name);
    const results = suited.map((program) => compare(program, target, compilers, rounds));
    return results.length > 0 ? [[target.name, ...cells(results)]] : [];
  });
  printTable(["Target", ...COLUMNS.map((column) => column[1])], rows);
  if (targets.includes(TARGETS[0])) printFromSource(programs, native, rounds);
  printStartAndSize(compilers, native);
  if (!values["native-only"]) printSimulation(native);
}

try {
  main();
} catch (error) {
  if (!(error instanceof TaskError) && !error.code?.startsWith("ERR_PARSE_ARGS")) throw error;
  announce(`error: ${error.message}`);
  process.exitCode = 1;
}
