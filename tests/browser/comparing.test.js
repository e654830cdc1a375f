// Two compilations side by side.

import assert from "node:assert/strict";
import { dropFile, shows, suite } from "./suite.js";

const calls = (first, second) => `declare void @f()
declare void @g()
define void @both() {
  notail call void @${first}()
  notail call void @${second}()
  ret void
}`;

const inputB = (page) => page.getByRole("textbox", { name: "Input B" });
const sideB = (page) => page.getByRole("group", { name: "Configuration B" });
const column = (page, side) => page.locator(`[data-side=${side}] .line`);

async function compareInputs(user, page, a, b) {
  await user.type(a);
  await user.press("Compare");
  await page.getByLabel("Own input").check();
  await user.choose("Target", "x86-64", sideB(page));
  await user.type(b, "Input B");
}

suite("comparing", (test) => {
  const row = (page, hasText) => page.locator(".compare-row", { hasText });

  test("two configurations are aligned by input line, with their counts", async (user, page) => {
    await user.press("Compare");
    await shows(row(page, "%next = add"), /incq %r\w+add x\d+, x\d+, #1$/);
    await shows(page.locator(".totals"), /A: x86-64 -O2 \d+ instructions · \d+ bytes · 0 spills\nB: AArch64/);
    const [, count, bytes] = /(\d+) instructions · (\d+)/.exec(await page.locator(".totals").last().textContent());
    assert.equal(Number(bytes), 4 * count);
    await shows(page.locator(".verdict"), /^Two instruction sets/);
    await user.choose("Target", "wasm32", page.getByRole("group", { name: "Configuration B" }));
    await shows(row(page, "%empty = icmp"), /i64\.eqz/);
  });

  test("one function is shown under the conventions of two systems", async (user, page) => {
    await user.type("define i32 @f(i32 %x) {\n  %r = add i32 %x, 7\n  ret i32 %r\n}");
    await user.press("Compare");
    await user.choose("Target", "x86-64", sideB(page));
    await user.choose("System", "Windows", sideB(page));
    await shows(row(page, "%r = add"), /7\(%rdi\).*7\(%rcx\)/);
    await shows(page.locator(".totals"), /B: Windows on x86-64/);
    await user.choose("Target", "AArch64", sideB(page));
    await shows(page.locator(".totals"), /B: AArch64/);
  });

  test("two inputs are aligned by the lines that they share", async (user, page) => {
    await user.type("define i32 @f(i32 %x) {\n  %r = mul i32 %x, %x\n  ret i32 %r\n}");
    await user.press("Compare");
    await page.getByLabel("Own input").check();
    await user.type(
      "; B\ndefine i32 @f(i32 %y) {\n  %x = xor i32 %y, 1\n  %r = mul i32 %x, %x\n  ret i32 %r\n}",
      "Input B",
    );
    await shows(row(page, "%x = xor"), /^%x = xor i32 %y, 1eor /);
    await shows(row(page, "%r = mul"), /imull.*mul w/);
  });

  test("each column is its own code in its own order, labels included", async (user, page) => {
    await user.choose("Example", "A switch");
    await user.stage("Encode");
    await user.press("Text");
    const listed = user.view.locator(".line > code:first-child, .block-label > code");
    const codeFor = async (target) => {
      await user.choose("Target", target);
      await page.locator(".listing").evaluate((list) => list.scrollTo(0, 300));
      await shows(listed.last(), /./);
      return listed.allTextContents();
    };
    const [second, first] = [await codeFor("AArch64"), await codeFor("x86-64")];
    await page.setViewportSize({ width: 1440, height: 2400 });
    await user.press("Compare");
    await shows(column(page, "B"), new RegExp(`${second.at(-1)}$`));
    assert.deepEqual(
      [await column(page, "A").allTextContents(), await column(page, "B").allTextContents()],
      [first, second],
    );
  });

  test("swapped calls are a difference, which is marked", async (user, page) => {
    await compareInputs(user, page, calls("f", "g"), calls("g", "f"));
    await shows(column(page, "B"), /callq g.*\n.*callq f/);
    await shows(column(page, "A"), /callq f.*\n.*callq g/);
    await shows(page.locator(".verdict"), /^1 line only in A, 1 only in B/);
    await user.press("Next difference");
    await shows(page.locator(".compare-row[data-current] [data-change]").first(), /callq/);
  });

  test("names of virtual registers are no difference, but swapped operands are", async (user, page) => {
    const difference = (first, operands) =>
      `define i32 @f(i32 %x, i32 %y) {\n  ${first}\n  %d = sub i32 ${operands}\n  %r = mul i32 %d, %d\n  ret i32 %r\n}`;
    await user.stage("Translate");
    await compareInputs(user, page, difference("", "%x, %y"), difference("store volatile i8 1, ptr null", "%x, %y"));
    await shows(page.locator(".comparison [data-change]"), /^G_STORE[^\n]*$/);
    await user.type(difference("", "%y, %x"), "Input B");
    await shows(page.locator(".comparison [data-change]"), /^.*G_SUB.*\n.*G_SUB.*$/);
    await user.type(difference("", "%x, %y").replaceAll("%d", "%other"), "Input B");
    await shows(page.locator(".verdict"), /^No difference/);
  });

  test("a function that B lacks is not compared with another, unless that is chosen", async (user, page) => {
    await compareInputs(user, page, calls("f", "g"), calls("f", "g").replace("@both", "@renamed"));
    await shows(user.view, /Input B does not define @both/);
    assert.equal(await page.locator(".compare-row").count(), 0);
    await user.choose("B's function", "@renamed");
    await shows(page.locator(".verdict"), /^No difference/);
  });

  test("it never opens as a target against itself", async (user, page) => {
    await user.type(`target triple = "aarch64-linux-gnu"\n${calls("f", "g")}`);
    await user.press("Compare");
    await shows(page.locator(".totals"), /^A: AArch64.*\nB: x86-64/);
    await user.press("Compare");
    await user.choose("Target", "x86-64");
    await user.press("Compare");
    await shows(page.locator(".totals"), /^A: x86-64.*\nB: AArch64/);
  });

  test("input B outlives closing, a reload and being switched off, and takes its own files", async (user, page) => {
    await compareInputs(user, page, calls("f", "g"), "; only in B");
    await user.press("Text");
    await page.reload();
    await user.press("Compare");
    await page.getByLabel("Own input").uncheck();
    await page.getByLabel("Own input").check();
    await shows(inputB(page), /^; only in B$/);
    await dropFile(inputB(page), "; dropped");
    await shows(inputB(page), /^; dropped$/);
    await shows(page.getByRole("textbox", { name: "LLVM IR" }), /@both/);
    await user.press("Bring it back");
    await shows(inputB(page), /^; only in B$/);
  });

  test("B's errors and fixes are B's", async (user, page) => {
    await compareInputs(user, page, calls("f", "g"), calls("f", "h"));
    await user.view.getByRole("button", { name: "Error on line 5" }).click();
    await shows(inputB(page).locator(".is-visited"), /@h/);
    await user.press("Add the declaration");
    await shows(inputB(page), /declare void @h/);
    assert.doesNotMatch(await page.getByRole("textbox", { name: "LLVM IR" }).textContent(), /@h/);
  });
});
