// Serves the built site under a sub-path, and opens it in the system's Chromium.

import { join } from "node:path";
import { chromium } from "playwright-core";
import { preview } from "vite";
import { chromiumOptions, findChromium } from "../../scripts/references.js";
import { ROOT } from "../../scripts/system.js";

export const skip = !findChromium() && process.env.CI !== "true" && "Chromium is not installed";

const GROUPS = ["Lower", "Arrange", "IR", "Optimise", "C"];

/** Serves `root`'s `dist` folder under `base`. */
export async function serve(root, base) {
  const server = await preview({ root, base, configFile: false, preview: { port: 0, host: "127.0.0.1" } });
  return { address: server.resolvedUrls.local[0], close: () => server.close() };
}

export async function openSite() {
  const browser = await chromium.launch(chromiumOptions());
  const { address, close } = await serve(join(ROOT, "www"), "/sub/path/");
  return {
    /** A page with its first result, and the list of its console messages and requests to other sites. */
    async visit({ prepare, expected, language = "LLVM IR", ...options } = {}) {
      const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
      const page = await context.newPage();
      const problems = [];
      const allowed = [address, "data:", "blob:"];
      const isOwn = (url) => allowed.some((start) => url.startsWith(start));
      page.on("pageerror", (error) => problems.push(error.stack));
      page.on("console", (message) => expected?.test(message.text()) || problems.push(message.text()));
      page.context().on("request", (request) => isOwn(request.url()) || problems.push(request.url()));
      await prepare?.(page);
      await page.goto(address);
      await page.getByRole("tabpanel").waitFor();
      await userOf(page).speak(language);
      return { page, problems, user: userOf(page), allow: (start) => allowed.push(start) };
    },
    close: () => Promise.all([browser.close(), close()]),
  };
}

/** What a user can do. Each action that compiles waits for its result. */
export function userOf(page) {
  const settled = () => page.locator(".stages[aria-busy=false]").waitFor();
  const view = page.getByRole("tabpanel");
  return {
    view,
    settled,
    line: (hasText) => view.locator(".line, .row").filter({ hasText }).first(),
    sourceLine: (hasText) => page.locator(".cm-line", { hasText }).first(),
    press: (name) => page.getByRole("button", { name, exact: true }).first().click(),
    async stage(title) {
      await settled();
      const tab = page.getByRole("tab", { name: new RegExp(`^${title}(,|$)`) }).first();
      for (const group of GROUPS) {
        const closed = page.getByRole("tab", { name: `${group}: open` });
        if ((await tab.count()) === 0 && (await closed.count()) > 0) await closed.click();
      }
      await tab.click();
    },
    /** The page opens on C. Choosing a language leaves the focus and the pointer as a new visitor has them. */
    async speak(name) {
      const button = page
        .getByRole("group", { name: "Language", includeHidden: true })
        .getByText(name, { exact: true });
      await button.dispatchEvent("click");
      await settled();
    },
    open: (contents) =>
      page
        .locator("#source-file")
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
