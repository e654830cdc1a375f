// Bundles the threads that run programs into strings, so that no bundler or server has a second script to find.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./system.js";

/** @type {import("esbuild").Platform[]} */
const PLATFORMS = ["browser", "node"];

export async function buildWorkers() {
  const { buildSync } = await import("esbuild");
  for (const platform of PLATFORMS) {
    const entryPoints = [join(ROOT, `wasm/js/runtime/${platform}-worker.ts`)];
    const settings = { entryPoints, platform, target: "es2022", bundle: true, minify: true };
    const [bundle] = buildSync({ ...settings, write: false }).outputFiles;
    const stem = join(ROOT, `wasm/pkg/${platform}-worker`);
    writeFileSync(`${stem}.js`, `export default ${JSON.stringify(bundle?.text)};\n`);
    writeFileSync(`${stem}.d.ts`, "declare const source: string;\nexport default source;\n");
  }
}
