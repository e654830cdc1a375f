// Builds wasm/pkg: the compiler as a WebAssembly module, and wasm-bindgen's glue for it.

import { rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { ROOT, announce, start, unlessFresh, which } from "./system.js";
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
const INLINING = ["instr-cost=100", "call-penalty=500", "threshold=500"].map((flag) => `-Cllvm-args=-inline-${flag}`);

/** The whole compiler, and that of `lowerdeck/wasm32`. */
const BUILDS = [
  { out: OUT, work: "target/wasm", flags: [] },
  { out: join(OUT, "wasm32"), work: "target/wasm-alone", flags: ["--no-default-features"] },
];

/** @type {(build: (typeof BUILDS)[number], toolchain: NodeJS.ProcessEnv) => Promise<void>} */
async function buildOne({ out, work, flags }, toolchain) {
  // Panic messages must not name the builder's folders.
  const anonymous = `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), ".cargo")}=cargo`;
  const env = {
    ...toolchain,
    // This may be another rustc than the native one, and the two would keep rebuilding each other's macros.
    CARGO_TARGET_DIR: join(ROOT, work),
    CARGO_PROFILE_RELEASE_OPT_LEVEL: "z",
    CARGO_ENCODED_RUSTFLAGS: [...INLINING, "-Ctarget-feature=+simd128", anonymous].join("\x1F"),
  };
  await start("cargo", ["build", "--release", "--package=lowerdeck-wasm", `--target=${TARGET}`, ...flags], { env });
  const built = join(env.CARGO_TARGET_DIR, TARGET, "release/lowerdeck_wasm.wasm");
  await start("wasm-bindgen", [...GLUE, `--out-dir=${out}`, built], { env });
  const module = join(out, "lowerdeck_bg.wasm");
  if (which("wasm-opt", env)) await start("wasm-opt", [...SHRINKING, module, "-o", module], { env });
}

export function buildWasm() {
  return unlessFresh("wasm/pkg/inputs.sha256", INPUTS, () => {
    announce("compiling to WebAssembly");
    const toolchain = wasmToolchain();
    rmSync(OUT, { recursive: true, force: true });
    // Each spends most of its time on one thread.
    return Promise.all(BUILDS.map((build) => buildOne(build, toolchain)));
  });
}
