// Gives each test a fresh page, and fails it on any console message or request to another site.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { openSite, skip, userOf } from "./site.js";

export function suite(title, define) {
  describe(title, { skip }, () => {
    let site;
    before(async () => (site = await openSite()));
    after(() => site?.close());
    define((name, body, options) =>
      test(name, async () => {
        const { page, user, problems, allow } = await site.visit(options);
        try {
          await body(user, page, allow);
          assert.deepEqual(problems, []);
        } finally {
          await page.context().close();
        }
      }));
  });
}

/** Waits until the text of what is found matches, and fails with the text that it has. */
export async function shows(locator, pattern) {
  const text = async () => (await locator.allTextContents()).join("\n");
  for (let tries = 0; tries < 300 && !pattern.test(await text()); tries++) await locator.page().waitForTimeout(100);
  assert.match(await text(), pattern);
}

/** Opens an address in another tab of the same browser. */
export async function anotherTab(page, address) {
  const tab = await page.context().newPage();
  await tab.goto(address);
  await tab.getByRole("tabpanel").waitFor();
  return { tab, user: userOf(tab) };
}

/** Loads the address afresh, although only its fragment may differ. */
export async function arrive(page, address) {
  await page.goto("about:blank");
  await page.goto(address);
}

export async function dropFile(locator, text) {
  const dataTransfer = await locator.page().evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "dropped"));
    return transfer;
  }, text);
  await locator.dispatchEvent("drop", { dataTransfer });
}

export const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8").trim();

export async function download(page, click) {
  const [file] = await Promise.all([page.waitForEvent("download"), click()]);
  return Buffer.concat(await (await file.createReadStream()).toArray());
}

/** A point on a line that is on none of its values. */
export const MARGIN = { position: { x: 8, y: 8 } };
