// Timing commands against each other, and printing the ratios.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { TaskError, outputOf, run } from "../../scripts/system.js";
import { WORK, llvm } from "./programs.js";

export const MEASURE = join(WORK, "measure");
/** Short commands are noisier and cheaper, so they are repeated more. */
export const SHORT_ROUNDS = 7;

export const times = (digits) => (ratio) => `${ratio.toFixed(digits)}×`;

function measure(command) {
  const { status, stdout, stderr } = spawnSync(MEASURE, command, { encoding: "utf8", maxBuffer: 1 << 26 });
  if (status !== 0) throw new TaskError(`\`${command.join(" ")}\` failed:\n${stderr}`);
  const [seconds, kibibytes] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return { seconds, kibibytes, stdout };
}

/** Runs the commands in turn, so that they meet the same noise, and gives the fastest round of each. */
export function race(rounds, commands) {
  const all = Array.from({ length: rounds }, () => commands.map(measure));
  return commands.map((_, index) => all.map((round) => round[index]).sort((a, b) => a.seconds - b.seconds)[0]);
}

function codeBytes(object) {
  const rows = outputOf(llvm("llvm-size"), ["-A", object]).matchAll(/^(?:\.text\S*|CODE)\s+(\d+)/gm);
  return [...rows].reduce((sum, row) => sum + Number(row[1]), 0);
}

/** Links an object, and gives the command that runs it. */
export function linked(target, object) {
  run(llvm("clang"), [`--target=${target.triple}`, "-w", object, ...target.link, "-o", `${object}.exe`]);
  return [...target.runner, `${object}.exe`];
}

/** How many times as long the second command takes to print the same as the first. */
export function slowdown(rounds, commands) {
  const [theirs, ours] = race(rounds, commands);
  if (ours.stdout !== theirs.stdout) throw new TaskError(`${commands[1].at(-1)} prints something else than it should`);
  return ours.seconds / theirs.seconds;
}

/** From what the reference and the native command took, and the objects that they made. */
export function ratiosOf(target, [theirs, ours], objects) {
  const commands = target.runner && objects.slice(0, 2).map((object) => linked(target, object));
  return {
    speed: theirs.seconds / ours.seconds,
    memory: ours.kibibytes / theirs.kibibytes,
    size: codeBytes(objects[1]) / codeBytes(objects[0]),
    runTime: commands && slowdown(SHORT_ROUNDS, commands),
  };
}

const geometricMean = (numbers) => Math.exp(numbers.reduce((sum, x) => sum + Math.log(x), 0) / numbers.length);

export const COLUMNS = [
  ["speed", "Compiles this much faster", times(1)],
  ["speedInNode", "The same in Node", times(1)],
  ["memory", "Peak memory", times(2)],
  ["size", "Code size", times(2)],
  ["runTime", "Run time", times(2)],
];

export const cells = (results, columns = COLUMNS) =>
  columns.map(([key, , show]) =>
    results.every((ratios) => ratios[key]) ? show(geometricMean(results.map((ratios) => ratios[key]))) : "not measured",
  );

export function printTable(head, rows) {
  const line = (row) => `| ${row.join(" | ")} |`;
  console.log([line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line), ""].join("\n"));
}
