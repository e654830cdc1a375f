// The benchmark's programs and targets. Sources come from crates, and they and their IR stay under target/.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { LLVM_BIN } from "../../scripts/references.js";
import { ROOT, TaskError, announce, outputOf, run } from "../../scripts/system.js";

export const WORK = join(ROOT, "target/bench");

export const llvm = (tool) => join(LLVM_BIN, tool);

const PIC = "-relocation-model=pic";

/** A target with a `runner` has its programs run and timed. Under an emulator, time says little. */
export const TARGETS = [
  { name: "x86-64", triple: "x86_64-linux-gnu", flags: [PIC], link: ["-fuse-ld=lld", "-lm"], runner: [] },
  { name: "AArch64", triple: "aarch64-linux-gnu", flags: [PIC] },
  { name: "ARMv7", triple: "armv7-linux-gnueabihf", flags: [PIC, "-mattr=+neon"], cflags: ["-mfpu=neon"] },
  {
    name: "wasm32",
    triple: "wasm32-wasi",
    flags: [],
    link: ["-Wl,-z,stack-size=1048576"],
    runner: [process.execPath, "--no-warnings", join(ROOT, "tests/support/run-wasi.js")],
  },
];

/** Each is the driver in programs/ of that name, with the matching files in one folder of a crate. */
export const PROGRAMS = [
  // WASI has no `setjmp`.
  { name: "lua", crate: ["lua-src", "547.1.0"], folder: "lua-5.4.7", files: /\.c$/, except: "wasm32" },
  { name: "zlib", crate: ["libz-sys", "1.1.33"], folder: "src/zlib", files: /^(?!gz).*\.c$/ },
  {
    name: "sqlite",
    crate: ["libsqlite3-sys", "0.30.1"],
    folder: "sqlite3",
    files: /^sqlite3\.c$/,
    cflags: ["OS_OTHER=1", "THREADSAFE=0", "TEMP_STORE=3", "OMIT_LOAD_EXTENSION"].map((name) => `-DSQLITE_${name}`),
  },
];

/** Has cargo download a crate, and gives the folder that it was unpacked to. */
function fetchCrate(name, version) {
  const manifest = join(WORK, name, "Cargo.toml");
  mkdirSync(dirname(manifest), { recursive: true });
  const lines = ['[package]\nname = "bench"\nedition = "2024"', '[lib]\npath = "lib.rs"', "[workspace]"];
  const dependency = `[dependencies]\n${name} = { version = "=${version}", default-features = false }\n`;
  writeFileSync(manifest, [...lines, dependency].join("\n"));
  const metadata = outputOf("cargo", ["metadata", "--format-version=1", "--manifest-path", manifest]);
  if (!metadata) throw new TaskError(`cargo could not fetch ${name} ${version}`);
  return dirname(JSON.parse(metadata).packages.find((crate) => crate.name === name).manifest_path);
}

const driverOf = (program) => join(ROOT, "tests/bench/programs", `${program.name}.c`);

/** The C files of a program, and the flags that they need. */
export function sourcesOf(program) {
  const folder = join(fetchCrate(...program.crate), program.folder);
  const names = readdirSync(folder).filter((file) => program.files.test(file));
  const files = [driverOf(program), ...names.sort().map((name) => join(folder, name))];
  return { files, flags: [`-I${folder}`, ...(program.cflags ?? [])] };
}

/** The path of the whole program as one module, as `clang -O2` prints it with any further flags. */
export function moduleOf(program, target, further = []) {
  const flags = [`--target=${target.triple}`, "-O2", "-w", ...(target.cflags ?? []), ...further];
  const inputs = [
    readFileSync(driverOf(program)),
    program.cflags,
    ...flags,
    ...program.crate,
    program.files,
    outputOf(llvm("clang"), ["--version"]),
  ];
  const digest = createHash("sha256").update(inputs.join("\0")).digest("hex").slice(0, 12);
  const module = join(WORK, `${program.name}.${target.name}.${digest}.ll`);
  if (existsSync(module)) return module;

  announce(`making the IR of ${program.name} for ${target.name}`);
  const sources = sourcesOf(program);
  const parts = sources.files.map((source, index) => {
    const part = join(WORK, `part${index}.bc`);
    run(llvm("clang"), [...flags, ...sources.flags, "-c", "-emit-llvm", source, "-o", part]);
    return part;
  });
  run(llvm("llvm-link"), ["-S", ...parts, "-o", `${module}.new`]);
  parts.forEach((part) => rmSync(part));
  renameSync(`${module}.new`, module);
  return module;
}
