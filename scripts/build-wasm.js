// Builds wasm/pkg: the compiler as a WebAssembly module, and wasm-bindgen's glue for it.

import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { ROOT, TaskError, announce, run, unlessFresh } from "./system.js";
import { wasmToolchain } from "./toolchain.js";

const OUT = join(ROOT, "wasm/pkg");
const CRATES = ["core", "wasm"].flatMap((crate) => [`${crate}/Cargo.toml`, `${crate}/src`]);
const INPUTS = ["Cargo.toml", "Cargo.lock", "scripts/build-wasm.js", ...CRATES];

/** The glue keeps its one instance for good, but a trap leaves an instance broken. */
function addDiscard() {
  const glue = join(OUT, "lowerdeck.js");
  if (!readFileSync(glue, "utf8").includes("if (wasm !== undefined) return wasm;")) {
    throw new TaskError("wasm-bindgen's glue has changed: update addDiscard in scripts/build-wasm.js");
  }
  appendFileSync(glue, "\nexport function discard() { wasm = undefined; }\n");
  appendFileSync(join(OUT, "lowerdeck.d.ts"), "\nexport function discard(): void;\n");
}

/**
 * Level `z` alone would not even inline an iterator's `next`, yet it merges any function into its only caller, and an
 * engine's time to optimise a function grows faster than its size. The bonus for that merge is fixed, so all other
 * costs are scaled up twenty times to outweigh it. docs/performance.md has the figures.
 */
const INLINING = ["instr-cost=100", "call-penalty=500", "threshold=900"].map((flag) => `-Cllvm-args=-inline-${flag}`);

export function buildWasm() {
  unlessFresh("wasm/pkg/inputs.sha256", INPUTS, () => {
    announce("compiling to WebAssembly");
    // Panic messages must not name the builder's folders.
    const anonymous = `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), ".cargo")}=cargo`;
    const env = {
      ...wasmToolchain(),
      // This may be another rustc than the native one, and the two would keep rebuilding each other's macros.
      CARGO_TARGET_DIR: join(ROOT, "target/wasm"),
      CARGO_PROFILE_RELEASE_OPT_LEVEL: "z",
      CARGO_ENCODED_RUSTFLAGS: [...INLINING, "-Ctarget-feature=+simd128", anonymous].join("\x1F"),
    };
    const flags = ["--release", "--target", "web", "--mode", "no-install", "--no-pack", "--out-name", "lowerdeck"];
    run("wasm-pack", ["build", "wasm", ...flags], { env });
    // npm would obey it and pack nothing.
    rmSync(join(OUT, ".gitignore"), { force: true });
    addDiscard();
  });
}
