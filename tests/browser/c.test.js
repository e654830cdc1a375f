import assert from "node:assert/strict";
import { arrive, shows, suite } from "./suite.js";

const IN_C = { language: "C" };

suite("C", (test) => {
  test(
    "the page opens on C, and an expression lights its own instructions",
    async (user, page) => {
      await user.stage("IR");
      await user.sourceLine("i < count").getByText("count").click();
      await shows(page.locator(".lit-expression"), /^count/);
      const lit = user.view.locator(".line[data-light]");
      await shows(lit, /%count\.addr/);
      assert.equal(await lit.count(), 1);
    },
    IN_C,
  );

  test(
    "the first example runs",
    async (user, page) => {
      await user.press("Run");
      await shows(page.locator("body"), /sum 42/);
    },
    IN_C,
  );

  test("pasted text is recognised, and a missing header is one click away", async (user, page) => {
    await user.type('int main(void) {\n  puts("hi");\n}');
    await user.press("Add #include <stdio.h>");
    await user.stage("Tree");
    await shows(user.view, /puts/);
    await user.type("define i32 @f() {\n  ret i32 7\n}", "C");
    await shows(page.getByRole("textbox", { name: "LLVM IR" }), /ret i32 7/);
  });

  test(
    "a draft keeps its language",
    async (user, page) => {
      await user.type("struct s { char c; int i; };\nint f(struct s *p) { return p->i; }", "C");
      await user.stage("Layout");
      await arrive(page, page.url());
      await shows(user.view, /padding, 3 bytes/);
    },
    IN_C,
  );
});
