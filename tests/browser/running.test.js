// Run, with its input, output and limits.

import assert from "node:assert/strict";
import { shows, suite } from "./suite.js";

const main = (body, rest = "") => `define i32 @main(i32 %count, ptr %words) {\n${body}\n}\n${rest}`;
const FOREVER = "  br label %again\nagain:\n";

const terminal = (page) => page.locator(".console");

suite("running as WebAssembly", (define) => {
  const test = (name, body) =>
    define(name, async (user, page) => {
      await user.press("Program");
      await user.choose("Run on", "wasm32");
      await body(user, page);
    });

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
    await shows(terminal(page), /@gcd ran on a simulated \w+ and returned 21,/);
  });

  test("points a trap at its line, and lists missing externals", async (user, page) => {
    await user.type(main("  %r = call i32 @main(i32 0, ptr null)\n  %s = add i32 %r, 1\n  ret i32 %s"));
    await user.press("Run");
    await shows(terminal(page), /Error on line \d trap: stack overflow/);
    await user.type(main("  call void @a()\n  call void @b()\n  ret i32 0", "declare void @a()\ndeclare void @b()"));
    await user.press("Run");
    await shows(terminal(page), /does not define: a, bthe page's library lacks them/);
    await user.type(main("  store i32 1, ptr null\n  ret i32 0"));
    await user.press("Run");
    await shows(terminal(page), /Error on line 2 trap: null pointer/);
  });

  test("starts WASI's main, and recurses 10,000 deep", async (user, page) => {
    await user.type(`target triple = "wasm32-wasi"
      define internal i32 @depth(i32 %n) {
        %done = icmp eq i32 %n, 0
        br i1 %done, label %end, label %on
      on:
        %less = sub i32 %n, 1
        %below = call i32 @depth(i32 %less)
        %r = xor i32 %below, 1
        ret i32 %r
      end:
        ret i32 0
      }
      define hidden i32 @__main_argc_argv(i32 %count, ptr %words) {
        %n = mul i32 %count, 5000
        %zero = call i32 @depth(i32 %n)
        %r = add i32 %zero, %count
        ret i32 %r
      }`);
    await user.press("Program");
    await page.getByLabel("Arguments").fill("one");
    await user.press("Run");
    await shows(terminal(page), /^@main .* exited with code 2,/);
    await page.getByLabel("Arguments").fill("word ".repeat(200));
    await user.press("Run");
    await shows(terminal(page), /stack overflow.*this JavaScript engine allows/);
  });

  test("offers only what it can call, and reads arguments by their types", async (user, page) => {
    const identity = (type, name = type) => `define ${type} @${name}(${type} %x) { ret ${type} %x }`;
    await user.type(`define internal void @hidden() { ret void }
      define void @copied(ptr byval([9 x i64]) %p) { ret void }
      ${identity("<2 x i32>", "vector")} ${identity("i128")} ${identity("i8")} ${identity("i1")} ${identity("float")}
      define i8 @first(ptr %text) { %c = load i8, ptr %text  ret i8 %c }`);
    await user.press("Program");
    await shows(page.getByLabel("Call", { exact: true }).locator("option"), /^@i8\n@i1\n@float\n@first$/);
    const cases = [
      ["@i8", "'A'", /returned 65,/],
      ["@i8", "-0x10", /returned -16,/],
      ["@i8", "abc", /i8 %x takes a whole number from -128 to 255, not abc/],
      ["@i8", "1000", /not 1000/],
      ["@i8", "1.5", /not 1\.5/],
      ["@i8", "1, 2", /takes 1 argument, i8 %x, but the Arguments field has 2/],
      ["@i1", "true", /returned 1,/],
      ["@float", "1.5f", /returned 1\.5,/],
      ["@float", "abc", /takes a number/],
      ["@first", '"\\n"', /returned 10,/],
      ["@first", "null", /null pointer/],
    ];
    for (const [name, typed, outcome] of cases) {
      await user.choose("Call", name);
      await page.getByLabel("Arguments").fill(typed);
      await user.press("Run");
      await shows(terminal(page), outcome);
    }
    await user.type("define internal void @hidden() {\n  ret void\n}");
    await shows(terminal(page), /no function that Run can call/);
  });

  test("shows no output under another program", async (user, page) => {
    await user.press("Run");
    await shows(terminal(page), /^sum 42/);
    await user.sourceLine("; Click").click();
    await page.keyboard.type("x");
    await shows(terminal(page), /^The input has changed/);
    await user.type(main(`${FOREVER}  br label %again`));
    await shows(terminal(page), /^Run compiles/);
    await user.press("Run");
    await user.choose("Example", "A switch");
    await user.press("Program");
    await shows(terminal(page), /^Run compiles/);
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
