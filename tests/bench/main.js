// Measures lowerdeck beside llc, and prints the tables that docs/performance.md quotes.
// Usage: npm run bench -- [--program NAME]... [--target NAME]... [--rounds N] [--cli COMMAND] [--native-only]
// Without --cli it measures a fresh release build. --native-only leaves out the npm package.

import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { brotliCompressSync } from "node:zlib";
import { ROOT, TaskError, announce, outputOf, run } from "../../scripts/system.js";
import { PROGRAMS, TARGETS, WORK, llvm, moduleOf } from "./programs.js";

const MEASURE = join(WORK, "measure");
const IN_NODE = [process.execPath, join(ROOT, "wasm/dist/bin.js")];
/** Short commands are noisier and cheaper, so they are repeated more. */
const SHORT_ROUNDS = 7;

const times = (digits) => (ratio) => `${ratio.toFixed(digits)}×`;
const COLUMNS = [
  ["speed", "Compiles this much faster", times(1)],
  ["speedInNode", "The same in Node", times(1)],
  ["memory", "Peak memory", times(2)],
  ["size", "Code size", times(2)],
  ["runTime", "Run time", times(2)],
];

function measure(command) {
  const { status, stdout, stderr } = spawnSync(MEASURE, command, { encoding: "utf8", maxBuffer: 1 << 26 });
  if (status !== 0) throw new TaskError(`\`${command.join(" ")}\` failed:\n${stderr}`);
  const [seconds, kibibytes] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return { seconds, kibibytes, stdout };
}

/** Runs the commands in turn, so that they meet the same noise, and gives the fastest round of each. */
function race(rounds, commands) {
  const all = Array.from({ length: rounds }, () => commands.map(measure));
  return commands.map((_, index) => all.map((round) => round[index]).sort((a, b) => a.seconds - b.seconds)[0]);
}

function codeBytes(object) {
  const rows = outputOf(llvm("llvm-size"), ["-A", object]).matchAll(/^(?:\.text\S*|CODE)\s+(\d+)/gm);
  return [...rows].reduce((sum, row) => sum + Number(row[1]), 0);
}

function runTime(target, objects) {
  const commands = objects.map((object) => {
    run(llvm("clang"), [`--target=${target.triple}`, "-w", object, ...target.link, "-o", `${object}.exe`]);
    return [...target.runner, `${object}.exe`];
  });
  const [theirs, ours] = race(SHORT_ROUNDS, commands);
  if (ours.stdout !== theirs.stdout) throw new TaskError(`${objects[1]} prints something else than ${objects[0]}`);
  return ours.seconds / theirs.seconds;
}

/** `compilers` are llc, the native command and perhaps the package's. */
function compare(program, target, compilers, rounds) {
  const flags = ["-O2", `-mtriple=${target.triple}`, ...target.flags, "-filetype=obj", moduleOf(program, target)];
  const objects = ["llc", "native", "node"].map((name) => join(WORK, `${name}.o`));
  const commands = compilers.map((compiler, index) => [...compiler, ...flags, "-o", objects[index]]);
  const [llc, native, node] = race(rounds, commands);
  const ratios = {
    speed: llc.seconds / native.seconds,
    speedInNode: node && llc.seconds / node.seconds,
    memory: native.kibibytes / llc.kibibytes,
    size: codeBytes(objects[1]) / codeBytes(objects[0]),
    runTime: target.runner && runTime(target, objects.slice(0, 2)),
  };
  announce(`${program.name} for ${target.name}: ${cells([ratios]).join(", ")}`);
  return ratios;
}

const geometricMean = (numbers) => Math.exp(numbers.reduce((sum, x) => sum + Math.log(x), 0) / numbers.length);

const cells = (results) =>
  COLUMNS.map(([key, , show]) =>
    results.every((ratios) => ratios[key]) ? show(geometricMean(results.map((ratios) => ratios[key]))) : "not measured",
  );

function printTable(head, rows) {
  const line = (row) => `| ${row.join(" | ")} |`;
  console.log([line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line), ""].join("\n"));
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
  printStartAndSize(compilers, native);
}

try {
  main();
} catch (error) {
  if (!(error instanceof TaskError) && !error.code?.startsWith("ERR_PARSE_ARGS")) throw error;
  announce(`error: ${error.message}`);
  process.exitCode = 1;
}
