// Run, with its input, output and limits.

import assert from "node:assert/strict";
import { shows, suite } from "./suite.js";

const main = (body, rest = "") => `define i32 @main(i32 %count, ptr %words) {\n${body}\n}\n${rest}`;
const FOREVER = "  br label %again\nagain:\n";

const terminal = (page) => page.locator(".console");

suite("running", (test) => {
  test("says what ran, whatever the target", async (user, page) => {
    await user.press("Run");
    await shows(terminal(page), /^sum 42\n@main ran as WebAssembly and exited with code 0, in \d+ ms/);
  });

  test("gives main its arguments and standard input", async (user, page) => {
    const echo = "  %c = call i32 @getchar()\n  call i32 @putchar(i32 %c)\n  ret i32 %count";
    await user.type(main(echo, "declare i32 @getchar()\ndeclare i32 @putchar(i32)"));
    await user.press("Program");
    await page.getByLabel("Arguments").fill('one "two words"');
    await page.getByLabel("Standard input").fill("Q");
    await page.keyboard.press("ControlOrMeta+Enter");
    await shows(terminal(page), /^Q@main .* exited with code 3,/);
  });

  test("calls any function with scalars", async (user, page) => {
    await user.choose("Example", "Variables to values");
    await user.press("Run");
    await shows(terminal(page), /@gcd ran as WebAssembly and returned 21,/);
  });

  test("points a trap at its line, and lists missing externals", async (user, page) => {
    await user.type(main("  %r = call i32 @main(i32 0, ptr null)\n  %s = add i32 %r, 1\n  ret i32 %s"));
    await user.press("Run");
    await shows(terminal(page), /Error on line \d trap: stack overflow/);
    await user.type(main("  call void @a()\n  call void @b()\n  ret i32 0", "declare void @a()\ndeclare void @b()"));
    await user.press("Run");
    await shows(terminal(page), /does not define: a, b/);
  });

  test("stops a program that never ends, and caps one that never stops printing", async (user, page) => {
    await user.type(
      main(
        `  call i32 @puts(ptr @go)\n${FOREVER}  br label %again`,
        '@go = constant [3 x i8] c"go\\00"\ndeclare i32 @puts(ptr)',
      ),
    );
    await user.press("Run");
    await shows(terminal(page), /^go\nRunning/);
    await user.press("Stop");
    await shows(terminal(page), /^go\nStopped\.$/);
    await user.type(main(`${FOREVER}  call i32 @putchar(i32 120)\n  br label %again`, "declare i32 @putchar(i32)"));
    await user.press("Run");
    await shows(page.locator(".console .message"), /^Over a limit.*output/);
  });

  test("is disabled, with the reason, for IR that wasm32 cannot run", async (user, page) => {
    await user.type("define x86_fp80 @f(x86_fp80 %x) {\n  %r = fadd x86_fp80 %x, %x\n  ret x86_fp80 %r\n}");
    const button = page.getByRole("button", { name: "Run", disabled: true });
    await button.waitFor();
    assert.match(await button.getAttribute("title"), /cannot run.*x86_fp80/);
  });
});
