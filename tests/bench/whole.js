// The parts besides the back end, on x86-64: the optimiser and C beside clang, and the simulator beside the processor.

import { join } from "node:path";
import { ROOT, run } from "../../scripts/system.js";
import { PROGRAMS, TARGETS, WORK, llvm, moduleOf, sourcesOf } from "./programs.js";
import { COLUMNS, cells, linked, printTable, race, ratiosOf, slowdown, times } from "./racing.js";

const [HOST] = TARGETS;
const HEADERS = ["/usr/include/x86_64-linux-gnu", "/usr/include"].flatMap((folder) => ["-isystem", folder]);

const unoptimised = (program) => [moduleOf(program, HOST, ["-Xclang", "-disable-llvm-passes"])];

function inC(program) {
  const { files, flags } = sourcesOf(program);
  return [...flags, ...HEADERS, ...files];
}

const INPUTS = [
  ["Unoptimised IR, `-O2`", "-O2", unoptimised],
  ["C, `-O2`", "-O2", inC],
  ["C, `-O0`", "-O0", inC],
];

export function printFromSource(programs, native, rounds) {
  const columns = COLUMNS.filter(([key]) => key !== "speedInNode");
  const objects = ["clang", "native"].map((name) => join(WORK, `${name}.o`));
  const compilers = [
    [llvm("clang"), "-fPIC", "-r", "-nostdlib", "-fuse-ld=lld"],
    [native, `-mtriple=${HOST.triple}`, ...HOST.flags, "-filetype=obj"],
  ];
  const rows = INPUTS.map(([title, level, inputsOf]) => {
    const results = programs.map((program) => {
      const shared = [level, "-w", ...inputsOf(program)];
      const commands = compilers.map((compiler, index) => [...compiler, ...shared, "-o", objects[index]]);
      return ratiosOf(HOST, race(rounds, commands), objects);
    });
    return [title, ...cells(results, columns)];
  });
  printTable(["Beside clang", ...columns.map((column) => column[1])], rows);
}

export function printSimulation(native) {
  const zlib = PROGRAMS.find(({ name }) => name === "zlib");
  const module = moduleOf(zlib, HOST);
  const object = join(WORK, "native.o");
  run(native, [`-mtriple=${HOST.triple}`, ...HOST.flags, "-filetype=obj", module, "-o", object]);
  const simulated = [process.execPath, join(ROOT, "tests/bench/simulate.js"), module];
  const ratio = slowdown(1, [linked(HOST, object), simulated]);
  printTable(["Simulated", "Time beside the processor's"], [["zlib on x86-64", times(0)(ratio)]]);
}
