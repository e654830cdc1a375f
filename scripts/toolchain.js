// Finds or installs a Rust that targets WebAssembly, with wasm-bindgen and wasm-opt.

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { ROOT, TaskError, announce, attempt, outputOf, run, which } from "./system.js";

export const TARGET = "wasm32-unknown-unknown";
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "lowerdeck");
const CONDA_RUST = ["rust=1.96.0", `rust-std-${TARGET}=1.96.0`];
const CONDA_TOOLS = ["binaryen=121"];

/** @type {(prefix: string, env: NodeJS.ProcessEnv) => NodeJS.ProcessEnv} */
const using = (prefix, env) => ({ ...env, PATH: `${join(prefix, "bin")}${delimiter}${env.PATH ?? process.env.PATH}` });

/** @param {NodeJS.ProcessEnv} env */
const hasTarget = (env) => existsSync(outputOf("rustc", ["--print", "target-libdir", "--target", TARGET], env));

/** Makes a cached conda-forge environment, if micromamba is there.
 * @type {(prefix: string, packages: string[]) => boolean} */
const fromConda = (prefix, packages) =>
  attempt("micromamba", ["create", "-y", "-p", prefix, "-c", "conda-forge", ...packages]);

function findRust() {
  const prefix = join(CACHE, "rust-wasm");
  const conda = using(prefix, process.env);
  if (hasTarget(process.env)) return process.env;
  // An environment from an earlier run means that rustup has been tried already.
  if (hasTarget(conda)) return conda;
  announce(`installing Rust's ${TARGET} target`);
  if (attempt("rustup", ["target", "add", TARGET]) && hasTarget(process.env)) return process.env;
  if (fromConda(prefix, CONDA_RUST) && hasTarget(conda)) return conda;
  throw new TaskError(
    `building needs Rust 1.95 or later with the ${TARGET} target. ` +
      `Install rustup and run \`rustup target add ${TARGET}\`, or install micromamba, and try again`,
  );
}

/** Adds wasm-opt ready built, where that can be done.
 * @param {NodeJS.ProcessEnv} env */
function withPrebuiltTools(env) {
  const prefix = join(CACHE, "wasm-tools");
  /** @param {NodeJS.ProcessEnv} env */
  const isReady = (env) => which("wasm-opt", env);
  if (isReady(env)) return env;
  return isReady(using(prefix, env)) || fromConda(prefix, CONDA_TOOLS) ? using(prefix, env) : env;
}

/** Puts a program from crates.io on the PATH, building it into the cache if need be.
 * @type {(env: NodeJS.ProcessEnv, folder: string, isReady: (env: NodeJS.ProcessEnv) => boolean, crate: string[]) => NodeJS.ProcessEnv} */
export const withTool = (env, folder, isReady, crate) => {
  if (isReady(env)) return env;
  const prefix = join(CACHE, folder);
  if (!isReady(using(prefix, env))) {
    announce(`building ${folder}, which takes some minutes the first time`);
    const install = ["install", ...crate, "--root", prefix];
    const options = { env: { ...env, CARGO_PROFILE_RELEASE_OPT_LEVEL: "0" } };
    // The newest dependencies may need a newer Rust, and a registry may no longer have the locked ones.
    if (!attempt("cargo", [...install, "--locked"], options)) run("cargo", install, options);
  }
  return using(prefix, env);
};

/** The environment in which the package can be built. */
export function wasmToolchain() {
  const version = /^wasm-bindgen = "=(.+)"/m.exec(readFileSync(join(ROOT, "wasm/Cargo.toml"), "utf8"))?.[1];
  if (!version) throw new TaskError("wasm/Cargo.toml must pin wasm-bindgen to one version");
  const env = withTool(
    withPrebuiltTools(findRust()),
    `wasm-bindgen-${version}`,
    (env) => outputOf("wasm-bindgen", ["--version"], env).split(" ")[1] === version,
    ["wasm-bindgen-cli", "--version", `=${version}`, "--no-default-features", "--bin", "wasm-bindgen"],
  );
  if (!which("wasm-opt", env)) announce("warning: without binaryen's wasm-opt, the module is larger and slower");
  return env;
}
