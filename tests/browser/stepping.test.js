// The Step view, and Run on the simulated target.

import assert from "node:assert/strict";
import { shows, suite } from "./suite.js";

const FACTORIAL = `define i32 @factorial(i32 %n) {
  %last = icmp sle i32 %n, 1
  br i1 %last, label %end, label %on
on:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %product = xor i32 %n, %rest
  %more = mul i32 %product, 3
  ret i32 %more
end:
  ret i32 1
}
define i32 @main() {
  %all = call i32 @factorial(i32 5)
  %low = and i32 %all, 7
  ret i32 %low
}`;

suite("stepping", (test) => {
  test("runs on the target that is on show, and says so", async (user, page) => {
    await user.press("Run");
    await shows(
      page.locator(".console"),
      /^sum 42\n@main ran on a simulated x86_64 and exited with code 0, in \d+ instr/,
    );
  });

  test("grows and shrinks the stack from the keyboard, and keeps its place through a reload", async (user, page) => {
    const stack = page.getByRole("region", { name: "Stack" }).locator("h2");
    await user.type(FACTORIAL.replaceAll(") {", ") noinline optnone {"));
    await user.press("Step");
    await shows(stack, /1 frame$/);
    await page.locator(".cm-counts .cm-gutterElement").nth(1).click();
    await page.getByRole("button", { name: "Next", exact: true }).focus();
    for (const depth of [2, 3, 4, 5, 6]) {
      await page.keyboard.press("c");
      await shows(stack, new RegExp(`${depth} frames`));
    }
    await shows(page.locator(".machine-label"), /^n$/m);
    await page.keyboard.press("o");
    await shows(stack, /5 frames/);
    await page.keyboard.press(",");
    await shows(page.locator(".machine-sentence"), /^Returns to line \d+ of factorial/);
    await shows(stack, /6 frames/);
    assert.equal(await page.locator(".cm-line.is-running").count(), 1);

    await page.reload();
    await shows(stack, /1 frame$/);
    await page.getByRole("button", { name: /^Run to instruction/ }).click();
    await shows(stack, /6 frames/);
  });

  test("pauses a program that never ends", async (user, page) => {
    await user.type("define i32 @main() {\n  br label %again\nagain:\n  br label %again\n}");
    await user.press("Step");
    await shows(page.locator(".machine-sentence"), /^Jumps/);
    await user.press("Continue");
    await user.press("Pause");
    await shows(page.locator(".machine-sentence"), /^Jumps/);
  });
});
