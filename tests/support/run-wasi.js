// Runs the WASI program that the first argument names, and exits as it does.

import { readFile } from "node:fs/promises";
import { WASI } from "node:wasi";

const system = new WASI({ version: "preview1", args: process.argv.slice(2), returnOnExit: true });
const { instance } = await WebAssembly.instantiate(await readFile(process.argv[2]), system.getImportObject());
process.exitCode = system.start(instance);
