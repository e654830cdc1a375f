// The long campaigns. Usage: npm run fuzz -- reader|pipeline|c|programs [SECONDS]

import { cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT, TaskError, announce, run, which } from "./system.js";
import { withTool } from "./toolchain.js";

const FOLDER = join(ROOT, "target/fuzz");

/** Starts from the file tests. Their comments would only soak up mutations.
 * @param {string} target */
function seedCorpus(target) {
  const [corpus, tests] = [join(FOLDER, "corpus", target), join(ROOT, "tests/filetests")];
  mkdirSync(corpus, { recursive: true });
  if (target === "c") {
    cpSync(join(ROOT, "tests/c/programs"), corpus, { recursive: true });
    return corpus;
  }
  for (const name of readdirSync(tests, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".ll"))) {
    const code = readFileSync(join(tests, name), "utf8").replace(/^;.*\n/gm, "");
    writeFileSync(join(corpus, name.replace(/\W/g, "-")), `; ${basename(name)}\n${code}`);
  }
  return corpus;
}

/** @type {(target: string, seconds: number) => void} */
function guided(target, seconds) {
  const env = withTool(process.env, "cargo-fuzz", (env) => !!which("cargo-fuzz", env), ["cargo-fuzz"]);
  // With no `unsafe` in the library there is nothing for a sanitizer to find, and without one, stable Rust will do.
  const build = ["--fuzz-dir=tests/fuzz", `--target-dir=${FOLDER}`, "--sanitizer=none", "--dev"];
  const limits = [`-max_total_time=${seconds}`, "-max_len=4096", "-timeout=20", `-artifact_prefix=${FOLDER}/`];
  run("cargo", ["fuzz", "run", ...build, target, seedCorpus(target), "--", ...limits], { env });
}

/** @param {number} seconds */
function programs(seconds) {
  const test = ["test", "--quiet", "--test=suite", "programs_agree_everywhere"];
  run("cargo", [...test, "--no-run"]);
  const end = Date.now() + 1000 * seconds;
  for (let seed = Date.now(); Date.now() < end; seed++) {
    announce(`TEST_SEED=${seed}`);
    run("cargo", test, { env: { ...process.env, TEST_SEED: String(seed) } });
  }
}

/** @param {string[]} args */
export function fuzz([campaign, seconds = "900"]) {
  if (!(Number(seconds) > 0)) throw new TaskError("give the time in seconds");
  if (campaign === "programs") programs(Number(seconds));
  else if (campaign === "reader" || campaign === "pipeline" || campaign === "c") guided(campaign, Number(seconds));
  else throw new TaskError("the campaigns are: reader, pipeline, c, programs");
}
