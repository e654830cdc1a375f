// The installed package in Chromium, by each way that a page can get it.

import assert from "node:assert/strict";
import { SourceMap } from "node:module";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import * as esbuild from "esbuild";
import { compile } from "lowerdeck";
import { chromium } from "playwright-core";
import * as vite from "vite";
import { chromiumOptions } from "../../scripts/references.js";
import { skip } from "../browser/site.js";
import { ADD, examples, exec, folder, script, write } from "./installed.js";

const user = (initialize) => `import { compile, initialize, run } from "lowerdeck";
  ${initialize}.then(async () => {
    const source = ${JSON.stringify(ADD)};
    const { result } = await run(source, { entry: "add", args: [40, 2] });
    console.log(/add\\s+w0/.test(compile(source, { target: "aarch64" }).text), result);
  });`;
const WITH_URL = `import wasmURL from "lowerdeck/lowerdeck.wasm";\n${user("initialize({ wasmURL })")}`;
const html = (script) =>
  `<!doctype html><link rel="icon" href="data:,"><script type="module" src="${script}"></script>`;
const BUNDLE = { absWorkingDir: folder, bundle: true, format: "esm", loader: { ".wasm": "file" } };

test("esbuild bundles it for Node", async () => {
  write("server.js", WITH_URL);
  await esbuild.build({ ...BUNDLE, entryPoints: ["server.js"], platform: "node", outfile: "server/main.mjs" });
  assert.equal(exec(process.execPath, ["main.mjs"], join(folder, "server")), "true 42\n");
});

describe("in a page", { skip }, () => {
  let browser, server;
  before(async () => {
    browser = await chromium.launch(chromiumOptions());
    const preview = { port: 0, host: "127.0.0.1" };
    server = await vite.preview({
      configFile: false,
      root: folder,
      appType: "mpa",
      build: { outDir: "." },
      logLevel: "error",
      preview,
    });
  });
  after(() => Promise.all([browser.close(), server.close()]));

  async function firstMessage(path) {
    const page = await browser.newPage();
    const message = new Promise((resolve, reject) => page.on("console", resolve).on("pageerror", reject));
    await page.goto(server.resolvedUrls.local[0] + path);
    return (await message).text();
  }

  test("Vite finds the module by itself", async () => {
    write("vite.js", user("initialize()"));
    write("index.html", html("./vite.js"));
    await vite.build({ configFile: false, root: folder, base: "./", logLevel: "error" });
    assert.equal(await firstMessage("dist/index.html"), "true 42");
  });

  test("esbuild is told where the module is", async () => {
    write("client.js", WITH_URL);
    await esbuild.build({ ...BUNDLE, entryPoints: ["client.js"], outfile: "bundle.js" });
    write("esbuild.html", html("bundle.js"));
    assert.equal(await firstMessage("esbuild.html"), "true 42");
  });

  test("a plain script needs no build, in a worker too", async () => {
    write("plain.js", user("initialize()").replace('"lowerdeck"', '"./node_modules/lowerdeck/wasm/dist/browser.js"'));
    write("spawn.js", 'new Worker("plain.js", { type: "module" });');
    for (const name of ["plain", "spawn"]) {
      write(`${name}.html`, html(`${name}.js`));
      assert.equal(await firstMessage(`${name}.html`), "true 42");
    }
  });

  test("the stack of a trap maps to the source", async () => {
    const source =
      "int divide(int top, int bottom) {\n  return top / bottom;\n}\nint f(int x) {\n  return 1 + divide(x, x);\n}";
    const { bytes, sourceMap } = compile(source, { filename: "main.c", emit: "wasm", sourceMap: true, optLevel: 0 });
    write("main.wasm", bytes);
    write("trap.html", html("trap.js"));
    write(
      "trap.js",
      `import { load } from "./node_modules/lowerdeck/wasm/dist/runtime/load.js";
      const { exports } = await load(await WebAssembly.compileStreaming(fetch("main.wasm")));
      try { exports.f(0); } catch (error) { console.log(error.stack); }`,
    );
    const map = new SourceMap(JSON.parse(sourceMap));
    const frames = Array.from(
      (await firstMessage("trap.html")).matchAll(/at (\S+) .*:(0x\w+)/g),
      ([, name, offset]) => {
        const { originalSource, originalLine } = map.findEntry(0, Number(offset));
        return `${name.replace(/^\W|.*\./, "")} ${originalSource}:${originalLine + 1}`;
      },
    );
    assert.deepEqual(frames, ["divide main.c:2", "f main.c:5"]);
  });

  test("a language of one's own is built, run and deployed as the manual says", async () => {
    const [frontEnd, trying, building] = examples("docs/your-language.md", "js");
    write("formula.mjs", frontEnd);
    write("runtime.c", examples("docs/your-language.md", "c")[0]);
    write("formula.html", examples("docs/your-language.md", "html")[0]);
    assert.equal(script(trying), "10\n3.5\nsums.calc:3:3: trap: remainder by zero\n");
    assert.equal(script(building), "");
    const page = await browser.newPage();
    await page.goto(`${server.resolvedUrls.local[0]}formula.html`);
    await page.getByText("10 3.5").waitFor();
  });
});
