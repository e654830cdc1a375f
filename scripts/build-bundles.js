// The parts of the package that are bundles.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./system.js";

/** @type {import("esbuild").Platform[]} */
const PLATFORMS = ["browser", "node"];

/** The threads that run programs become strings, so that no bundler or server has a second script to find. */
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

/** `lowerdeck/wasm32` has a compiler of its own, so it can share no module that holds one. */
export async function buildWasm32Entries() {
  const { build } = await import("esbuild");
  /** @type {import("esbuild").Plugin} */
  const ownCompiler = {
    name: "own-compiler",
    setup(bundler) {
      bundler.onResolve({ filter: /pkg\/lowerdeck\.js$/ }, () => ({
        path: join(ROOT, "wasm/pkg/wasm32/lowerdeck.js"),
      }));
    },
  };
  for (const platform of PLATFORMS) {
    const entryPoints = [join(ROOT, `wasm/js/wasm32/${platform}.ts`)];
    const outfile = join(ROOT, `wasm/dist/wasm32/${platform}.js`);
    await build({
      entryPoints,
      outfile,
      platform,
      format: "esm",
      target: "es2022",
      bundle: true,
      plugins: [ownCompiler],
    });
  }
}
