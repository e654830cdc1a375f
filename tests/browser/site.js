// Serves the built site under a sub-path, and opens it in the system's Chromium.

import { join } from "node:path";
import { chromium } from "playwright-core";
import { preview } from "vite";
import { findChromium } from "../../scripts/references.js";
import { ROOT } from "../../scripts/system.js";

export const skip = !findChromium() && process.env.CI !== "true" && "Chromium is not installed";

export async function openSite() {
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-quic"] });
  const server = await preview({
    root: join(ROOT, "www"),
    base: "/sub/path/",
    preview: { port: 0, host: "127.0.0.1" },
  });
  const [address] = server.resolvedUrls.local;
  return {
    /** A page with its first result, and the list of its console messages and requests to other sites. */
    async visit({ prepare, ...options } = {}) {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
      const problems = [];
      const isOwn = (url) => url.startsWith(address) || /^(data|blob):/.test(url);
      page.on("pageerror", (error) => problems.push(error.stack));
      page.on("console", (message) => problems.push(message.text()));
      page.context().on("request", (request) => isOwn(request.url()) || problems.push(request.url()));
      await prepare?.(page);
      await page.goto(address);
      await page.getByRole("tabpanel").waitFor();
      return { page, problems, user: userOf(page) };
    },
    close: () => Promise.all([browser.close(), server.close()]),
  };
}

/** What a user can do. Each action that compiles waits for its result. */
function userOf(page) {
  const settled = () => page.locator(".stages[aria-busy=false]").waitFor();
  const view = page.getByRole("tabpanel");
  return {
    view,
    settled,
    line: (hasText) => view.locator(".line, .row").filter({ hasText }).first(),
    sourceLine: (hasText) => page.locator(".cm-line", { hasText }).first(),
    press: (name) => page.getByRole("button", { name, exact: true }).first().click(),
    stage: (title) => page.getByRole("tab", { name: new RegExp(`^${title}(,|$)`) }).click(),
    open: (contents) =>
      page
        .locator("input[type=file]")
        .setInputFiles({ name: "a.ll", mimeType: "text/plain", buffer: Buffer.from(contents) }),
    async choose(label, choice, within = page) {
      await within.getByLabel(label, { exact: true }).first().selectOption({ label: choice });
      await settled();
    },
    async type(text, name = "LLVM IR") {
      await page.getByRole("textbox", { name }).focus();
      await page.keyboard.press("ControlOrMeta+a");
      await page.keyboard.insertText(text);
      await settled();
    },
  };
}
