// Typing, errors, files, drafts and large inputs.

import assert from "node:assert/strict";
import { chainOfBlocks, manyFunctions } from "./inputs.js";
import { MARGIN, dropFile, shows, suite } from "./suite.js";

const XOR = "define i32 @flip(i32 %a) {\n  %r = xor i32 %a, 4660\n  ret i32 %r\n}\n";

const messages = (page) => page.getByRole("status", { name: "Messages" });

suite("editing", (test) => {
  test("keeps the last good result through an error", async (user, page) => {
    await user.type(XOR);
    await shows(user.line("xorl"), /34 12 00 00/);
    await user.type(XOR.replace("xor i32", "xor i64"));
    await shows(messages(page), /^Error on line 2/);
    await shows(page.locator(".cm-lintRange-error"), /%a/);
    await shows(page.locator(".banner"), /^Stale/);
    await shows(user.line("xorl"), /34 12 00 00/);
    await user.type(XOR.replace("4660", "4661"));
    await shows(user.line("xorl"), /35 12 00 00/);
    assert.equal(await page.locator(".banner").count(), 0);
  });

  test("keeps the stage and the pins as lines move, and through a reload", async (user, page) => {
    await user.stage("Select");
    await user.line("i64 1").click(MARGIN);
    await user.sourceLine("; Click").click();
    await page.keyboard.press("End");
    await page.keyboard.type("\n\n");
    await page.getByRole("button", { name: "1 line 17" }).waitFor();
    await page.reload();
    await shows(page.getByRole("tabpanel", { name: "Select" }).locator(".before [data-light=pin-1]"), /i64 1$/);
    await shows(page.locator(".cm-line[data-light=pin-1]"), /%next = add/);
  });

  test("goes to a definition, and follows the caret into another function", async (user, page) => {
    await user
      .sourceLine("%more = icmp")
      .getByText("%next")
      .click({ modifiers: ["ControlOrMeta"] });
    await shows(page.locator(".cm-line[data-light]"), /^ {2}%next = add i64 %i, 1$/);
    await user.sourceLine("call i32 @sum").getByText("@sum").click();
    await shows(user.view, /printf/);
    await page.keyboard.press("F12");
    await shows(user.view, /testq/);
  });

  test("shows names only as text", async (user, page) => {
    await user.type(XOR.replace("@flip", '@"<img src=x>"').replaceAll("%r", '%"<img src=y>"'));
    await user.stage("Input");
    await shows(user.view, /<img src=y>/);
    assert.equal(await page.getByLabel("Function").inputValue(), "<img src=x>");
    assert.equal(await page.locator("main img").count(), 0);
  });

  test("reports errors in every function, and offers a missing declaration", async (user, page) => {
    await user.type(
      `${XOR}define void @a() {\n  call i32 @puts(ptr null)\n  ret void\n}\ndefine i8 @b() {\n  ret i8 %x\n}`,
    );
    await shows(messages(page), /line 6.*@puts.*line 10.*%x/);
    await user.press("Add the declaration");
    await shows(user.sourceLine("declare"), /^declare i32 @puts\(ptr\)$/);
    await shows(messages(page), /^Error on line 10/);
  });

  test("offers a missing feature, with the earlier stages still there", async (user, page) => {
    await user.type(
      "define i32 @f(i32 %x) {\n  %r = call i32 @llvm.x86.sse42.crc32.32.32(i32 %x, i32 %x)\n  ret i32 %r\n}",
    );
    await shows(messages(page), /^Unsupported on line 2/);
    await shows(page.locator(".banner"), /as far as Translate/);
    await page.getByRole("button", { name: /^Turn on \+/ }).click();
    await shows(user.view, /crc32l/);
  });

  test("offers Linux for a module of another system, which still runs", async (user, page) => {
    await user.type('target triple = "arm64-apple-ios17.0.0"\ndefine i32 @main() {\n  ret i32 43\n}');
    await shows(messages(page), /^Error on line 1(?!.*-mtriple)/);
    await user.press("Run");
    await shows(page.locator(".console"), /exited with code 43/);
    await user.press("Compile it for Linux on AArch64");
    await shows(user.view, /mov w0, #43/);
    await shows(messages(page), /^Warning on line 1/);
    await shows(page.getByLabel("System", { exact: true }).locator(":checked"), /^Linux$/);
    await user.press("Compare");
    await shows(page.locator("[data-side=B]"), /movl \$43/);
  });

  test("opens and takes dropped files, in either language, and names what is neither", async (user, page) => {
    await user.open(Buffer.from(`\uFEFF${XOR}`, "utf16le"));
    await shows(user.view, /xorl \$4660/);
    await user.open(Buffer.from("BC\xC0\xDE\x35\x14\0\0", "latin1"));
    await shows(messages(page), /bitcode/);
    await dropFile(page.locator(".cm-content"), "#include <stdio.h>\nint main() { return 77; }");
    await shows(user.view, /movl \$77/);
  });

  test("restarts a worker that crashes, and keeps the text", async (user, page) => {
    // The next request makes its worker fail, as running out of memory would.
    await page.evaluate(() => {
      const send = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (request) {
        if (request.job !== "trace") return send.call(this, request);
        Worker.prototype.postMessage = send;
        this.terminate();
        this.dispatchEvent(new ErrorEvent("error", { message: "out of memory" }));
      };
    });
    await user.type(XOR);
    await shows(messages(page), /^Compiler bug out of memory/);
    await shows(page.locator(".cm-content"), /xor i32 %a, 4660/);
    await page.keyboard.type(" ");
    await shows(user.view, /xorl \$4660/);
  });
});

suite("large inputs", (test) => {
  test("any function of a large module can be followed", async (user, page) => {
    await user.open(manyFunctions(300, 25));
    await user.choose("Function", "@f299");
    await user.stage("Input");
    await shows(user.view, /define i32 @f299/);
    await shows(page.locator(".cm-line"), /define i32 @f299/);
  });

  test("a long function is drawn only near the viewport, and nothing is cut", async (user, page) => {
    await user.stage("Input");
    await user.open(chainOfBlocks(800));
    await shows(user.view, /define void @chain/);
    assert((await user.view.locator(".line").count()) < 200);
    await page.getByLabel("Search this stage").fill("i32 799,");
    await page.keyboard.press("Enter");
    await shows(user.view.locator(".line[data-light]"), /store volatile i32 799,/);
    await user.press("Graph");
    await page.getByLabel(/Only near the selection: \d+ of 801 blocks/).waitFor();
    await shows(user.view.locator(".node"), /i32 799,/);
  });
});
