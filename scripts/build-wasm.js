// Builds wasm/pkg: the compiler as a WebAssembly module, and wasm-bindgen's glue for it.

import { rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { ROOT, announce, run, unlessFresh, which } from "./system.js";
import { TARGET, wasmToolchain } from "./toolchain.js";

const OUT = join(ROOT, "wasm/pkg");
const CRATES = ["core", "wasm"].flatMap((crate) => [`${crate}/Cargo.toml`, `${crate}/src`]);
export const INPUTS = ["Cargo.toml", "Cargo.lock", "scripts/build-wasm.js", "core/build", ...CRATES];

const GLUE = [
  "--target=web",
  "--out-name=lowerdeck",
  // Each entry point finds the module in its own way.
  "--omit-default-module-path",
  // A trap leaves an instance broken, so the package must be able to make another.
  "--experimental-reset-state-function",
];

const FEATURES = [
  "bulk-memory",
  "multivalue",
  "mutable-globals",
  "nontrapping-float-to-int",
  "reference-types",
  "sign-ext",
  "simd",
];

const SHRINKING = [
  "-Os",
  // The engine compiles a function when it is first called, so merging cold ones into their caller slows start-up.
  "--one-caller-inline-max-function-size=0",
  "--low-memory-unused",
  // Like functions side by side compress better.
  "--reorder-functions-by-name",
  ...FEATURES.map((feature) => `--enable-${feature}`),
];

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
    run("cargo", ["build", "--release", "--package=lowerdeck-wasm", `--target=${TARGET}`], { env });
    rmSync(OUT, { recursive: true, force: true });
    const built = join(env.CARGO_TARGET_DIR, TARGET, "release/lowerdeck_wasm.wasm");
    run("wasm-bindgen", [...GLUE, `--out-dir=${OUT}`, built], { env });
    const module = join(OUT, "lowerdeck_bg.wasm");
    if (which("wasm-opt", env)) run("wasm-opt", [...SHRINKING, module, "-o", module], { env });
  });
}
