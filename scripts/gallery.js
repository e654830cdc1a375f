// Compiles the programs in www/gallery to the IR that the playground shows beside them.

import { readdirSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { LLVM_BIN } from "./references.js";
import { ROOT, TaskError, outputOf } from "./system.js";

const FOLDER = join(ROOT, "www/gallery");
const CLANG = join(LLVM_BIN, "clang");
const FLAGS = ["--target=x86_64-linux-gnu", "-O2", "-fno-discard-value-names", "-S", "-emit-llvm", "-o", "-"];

/** @type {Record<string, string[] | undefined>} */
const COMMANDS = {
  ".c": [CLANG, ...FLAGS],
  ".cpp": [CLANG, ...FLAGS],
  ".rs": ["rustc", "--edition=2024", "--crate-type=lib", "-O", "--emit=llvm-ir", "-o", "-"],
};

// With bare file names, no folder of this machine gets into the output.
for (const file of readdirSync(FOLDER)) {
  const [program, ...args] = COMMANDS[extname(file)] ?? [];
  if (!program) continue;
  const module = outputOf(program, [...args, file], process.env, FOLDER);
  if (!module) throw new TaskError(`${program} could not compile ${file}`);
  writeFileSync(join(FOLDER, `${file}.ll`), `${module}\n`);
}
