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
    /** A page with its first result, and the list of its errors and requests to other sites. */
    async visit(options) {
      const page = await browser.newPage(options);
      const problems = [];
      page.on("pageerror", (error) => problems.push(error.message));
      page.on("console", (message) => problems.push(message.text()));
      page.on("request", (request) => request.url().startsWith(address) || problems.push(request.url()));
      await page.goto(address);
      await page.getByRole("tabpanel").waitFor();
      return { page, problems };
    },
    close: () => Promise.all([browser.close(), server.close()]),
  };
}
