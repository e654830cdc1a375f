// What the npm scripts do. Each works on a fresh clone, and repeats only the work whose inputs have changed.

import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { buildWasm } from "./build-wasm.js";
import { buildWasm32Entries, buildWorkers } from "./build-bundles.js";
import { fuzz } from "./fuzz.js";
import { installReferences } from "./references.js";
import { stress } from "./stress.js";
import { ROOT, TaskError, announce, run, start, unlessFresh } from "./system.js";

const SITE = { root: join(ROOT, "www") };

/** Node starts these itself, as what npm links into `.bin` needs a shell on Windows. */
const TOOLS = {
  eslint: join(ROOT, "node_modules/eslint/bin/eslint.js"),
  prettier: join(ROOT, "node_modules/prettier/bin/prettier.cjs"),
  tsc: join(ROOT, "node_modules/typescript/bin/tsc"),
};

/** @type {(name: keyof typeof TOOLS, ...args: string[]) => void} */
const tool = (name, ...args) => run(process.execPath, [TOOLS[name], ...args]);

function installDependencies() {
  return unlessFresh("node_modules/.lowerdeck.sha256", ["package-lock.json"], () =>
    run("npm ci --include=dev --ignore-scripts --no-audit --no-fund", [], { shell: true }),
  );
}

async function buildPackage() {
  await buildWasm();
  await buildWorkers();
  const inputs = ["wasm/js", "wasm/pkg/inputs.sha256", "wasm/tsconfig.json", "tsconfig.json"];
  await unlessFresh("wasm/dist/.inputs.sha256", inputs, async () => {
    rmSync(join(ROOT, "wasm/dist"), { recursive: true, force: true });
    tool("tsc", "-p", "wasm");
    await buildWasm32Entries();
    chmodSync(join(ROOT, "wasm/dist/bin.js"), 0o755);
  });
}

async function build() {
  await installDependencies();
  await buildPackage();
  await (await import("vite")).build(SITE);
}

/** npm has installed the dependencies before an install from git, but not before `npm pack` in a fresh clone. */
async function prepare() {
  if (!existsSync(TOOLS.tsc)) await installDependencies();
  return buildPackage();
}

async function serve() {
  await build();
  const server = await (await import("vite")).preview(SITE);
  console.log(`The playground is at ${server.resolvedUrls?.local[0]}`);
}

function testJavaScript() {
  const files = ["tests/package", "tests/browser"].flatMap((folder) =>
    readdirSync(join(ROOT, folder)).flatMap((name) => (name.endsWith(".test.js") ? [join(folder, name)] : [])),
  );
  return start(process.execPath, ["--test", "--test-reporter=spec", "--test-concurrency=2", ...files]);
}

async function test() {
  // No build keeps two cores busy, and installing and browsers mostly wait.
  const rustBuilt = start("cargo", ["test", "--no-run"]);
  const missing = installReferences();
  const rustTested = rustBuilt.then(() => start("cargo", ["test", "--quiet"]));
  await Promise.all([rustTested, Promise.all([rustBuilt, build()]).then(testJavaScript)]);
  if (missing.length > 0) announce(`SKIPPED the tests that need ${missing.join(", ")}`);
}

async function lint() {
  await installDependencies();
  // The page is checked against the package's published types.
  await buildPackage();
  tool("eslint", "--max-warnings=0", ".");
  tool("tsc");
  tool("prettier", "--check", "**/*.{js,ts,tsx,css}");
}

/** @type {Record<string, (args: string[]) => unknown>} */
const TASKS = { prepare, build, start: serve, test, lint, stress, fuzz };

try {
  const task = TASKS[process.argv[2] ?? ""];
  if (!task) throw new TaskError(`the tasks are: ${Object.keys(TASKS).join(", ")}`);
  await task(process.argv.slice(3));
} catch (error) {
  if (!(error instanceof TaskError)) throw error;
  announce(`error: ${error.message}`);
  process.exitCode = 1;
}
