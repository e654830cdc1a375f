import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { openSite, skip } from "./site.js";

const XOR = "define i32 @flip(i32 %a) {\n  %r = xor i32 %a, 4660\n  ret i32 %r\n}\n";

async function type(page, text) {
  await page.getByRole("textbox", { name: "LLVM IR" }).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

const line = (page, text) => page.locator(".line", { hasText: text }).first();

describe("the playground", { skip }, () => {
  let site;
  before(async () => (site = await openSite()));
  after(() => site?.close());

  test("compiles what is typed, and keeps the last good result through an error", async () => {
    const { page, problems } = await site.visit();
    await page.getByRole("tab", { name: "Encode" }).click();
    await type(page, XOR);
    await line(page, /xor.*34 12 00 00/).waitFor();

    await type(page, XOR.replace("xor i32", "xor i64"));
    await page.getByRole("status").getByText("Error on line 2").waitFor();
    await page.locator(".cm-lintRange-error").first().waitFor();
    assert(await page.getByText("Stale").isVisible());
    assert(await line(page, /xor.*34 12 00 00/).isVisible());

    await type(page, XOR.replace("4660", "4661"));
    await line(page, /xor.*35 12 00 00/).waitFor();
    assert.equal(await page.getByText("Stale").count(), 0);
    assert.deepEqual(problems, []);
  });

  test("follows the chosen function, until an edit removes it", async () => {
    const { page } = await site.visit();
    await page.getByLabel("Function").selectOption("wide_add");
    await line(page, /adc/i).waitFor();
    await type(page, XOR.replace("@flip", '@"<img src=x>"'));
    await line(page, /xor/i).waitFor();
    assert.equal(await page.getByLabel("Function").inputValue(), "<img src=x>");
    assert.equal(await page.locator("main img").count(), 0);
  });

  test("walks the stages by keyboard, and links lines to their source", async () => {
    const { page } = await site.visit();
    await page.getByRole("tab", { selected: true }).press("Home");
    await page.getByRole("tabpanel", { name: "Input" }).waitFor();
    await page.keyboard.press("ArrowLeft");
    await page.getByRole("tabpanel", { name: "Encode" }).waitFor();
    await line(page, /ret.*line/).click();
    assert.match(await page.locator(".cm-line.lit").textContent(), /ret i32 %sum/);
    assert((await page.getByRole("region", { name: "Steps" }).getByRole("listitem").count()) > 0);
  });

  test("fits a phone", async () => {
    const { page } = await site.visit({ viewport: { width: 360, height: 740 } });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  });

  test("runs a program, reports its trap, and stops one that never ends", async () => {
    const { page, problems } = await site.visit();
    const [button, output] = [page.getByRole("button", { name: "Run" }), page.getByRole("log")];
    await button.click();
    await page.getByText("Exited with code 0.").waitFor();
    assert.equal(await output.textContent(), "sum 42\n");

    await type(page, "define i32 @main() {\n  unreachable\n}\n");
    await button.click();
    await output.getByText("Error on line 2").waitFor();

    await type(page, "define i32 @main() {\n  br label %again\nagain:\n  br label %again\n}\n");
    await button.click();
    await page.getByRole("button", { name: "Stop" }).click();
    await page.getByText("Stopped.").waitFor();
    assert.deepEqual(problems, []);
  });
});
