// The package and the one file in Firefox, which has an engine and workers of its own.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import * as vite from "vite";
import { findFirefox } from "../../scripts/references.js";
import { ROOT } from "../../scripts/system.js";

const skip = process.env.CI !== "true" && !findFirefox() && "Firefox is not installed";

const JUMPING = `#include <setjmp.h>
#include <stdio.h>
jmp_buf back;
int main(int count, char **words) {
  int code = setjmp(back);
  if (!code) longjmp(back, 6);
  printf("%d\\n", code * 7);
  return 1 / (count - 1);
}`;

describe("in Firefox", { skip }, () => {
  let browser, server;
  before(async () => {
    browser = await puppeteer.launch({ browser: "firefox", executablePath: findFirefox() });
    const preview = { port: 0, host: "127.0.0.1" };
    const build = { outDir: "." };
    server = await vite.preview({ configFile: false, root: ROOT, appType: "mpa", build, logLevel: "error", preview });
  });
  after(() => Promise.all([browser?.close(), server?.close()]));

  test("the package compiles, runs, locates a trap and simulates", async () => {
    const page = await browser.newPage();
    await page.goto(`${server.resolvedUrls.local[0]}wasm/dist/api.js`);
    const outcome = await page.evaluate(async (source) => {
      const { initialize, run, simulate } = await import("/wasm/dist/browser.js");
      await initialize();
      const error = await run(source, { filename: "main.c" }).catch((error) => error);
      const machine = await simulate(source, { filename: "main.c", target: "riscv32", args: ["x"] });
      return [error.stdout, error.errors[0].id, error.errors[0].location.line, machine.run().exitCode, machine.stdout];
    }, JUMPING);
    assert.deepEqual(outcome, ["42\n", "trap", 8, 1, "42\n"]);
  });

  test("the one file compiles and runs what is typed", async () => {
    const page = await browser.newPage();
    await page.setViewport({ width: 1280, height: 800 });
    await page.goto(pathToFileURL(join(ROOT, "www/dist/lowerdeck.html")).href);
    await page.locator(".cm-content").click();
    await page.keyboard.down("Control");
    await page.keyboard.press("a");
    await page.keyboard.up("Control");
    await page.keyboard.type("int main(void) { return 43; }");
    await page.locator(".top-bar .is-primary").click();
    await page.locator(".console ::-p-text(exited with code 43)").wait();
  });
});
