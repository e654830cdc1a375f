// Selection, history and stepping.

import assert from "node:assert/strict";
import { MARGIN, shows, suite } from "./suite.js";

suite("following an instruction", (test) => {
  test("pointing lights both ways, and four pins have four colours", async (user, page) => {
    await user.line("incq").hover(MARGIN);
    await shows(page.locator(".cm-line[data-hover]"), /^ {2}%next = add i64 %i, 1$/);
    await user.sourceLine("ret i32 %sum").hover();
    await shows(user.view.locator(".line[data-hover]"), /^retq[^\n]*\nretq[^\n]*$/);

    const colours = new Set();
    for (const text of ["testq", "addl", "incq", "retq"]) {
      await user.line(text).click(MARGIN);
      colours.add(await user.line(text).evaluate((line) => getComputedStyle(line).backgroundColor));
    }
    assert.equal(colours.size, 4);
    await user.press("Remove pin 3");
    assert.equal(await user.line("incq").getAttribute("data-light"), null);
  });

  test("a value lights its definition and its uses", async (user) => {
    await user.stage("Input");
    await user.line("%more = icmp").getByText("%next").click();
    await shows(user.view.locator(".line[data-light]"), /^%i = phi.*\n%next = add.*\n%more = icmp[^\n]*$/);
  });

  test("the history runs from IR to bytes, or to the rule that removed the line", async (user, page) => {
    await user.sourceLine("%next = add").click();
    await shows(page.locator(".history"), /^Input%next = add.*Translate.*G_ADD.*Select.*Encodeincq %r\w+4[89] ff/);
    await user.choose("Example", "Variables to values");
    await user.sourceLine("store i32 %first").click();
    await shows(page.locator(".history"), /^Inputstore i32 %first, ptr %aPromoteRemoved by [\w.-]+$/);
  });

  test("a pinned stage stays beside the next, lit by the same selection", async (user, page) => {
    await user.stage("Translate");
    await user.press("Keep this stage beside the others");
    await user.stage("Encode");
    await user.line("incq").click(MARGIN);
    await shows(page.getByRole("region", { name: "Pinned: Translate" }).locator("[data-light]"), /G_ADD %i, i64 1/);
  });

  test("keys walk the stages, the lines and the matches of a search", async (user, page) => {
    await page.getByRole("tab", { selected: true }).press("Home");
    await page.getByRole("tabpanel", { name: "Input" }).waitFor();
    await page.keyboard.press("[");
    await page.getByRole("tabpanel", { name: "Encode" }).waitFor();
    await page.keyboard.press("/");
    await page.keyboard.type("incq");
    await page.keyboard.press("Enter");
    await page.getByText("1 found").waitFor();
    await user.view.locator(".listing").press("ArrowDown");
    await shows(user.view.locator(".line[data-light]"), /^cmpq[^\n]*$/);
  });
});

suite("stepping", (test) => {
  test("goes rule by rule, and shows the function part-way", async (user, page) => {
    await user.stage("Translate");
    await user.press("Text");
    const explanation = page.getByRole("region", { name: "Explanation" });
    await page.getByLabel("Routine too").check();
    await user.press("Next step");
    await shows(explanation, /1 of \d+.*call\.arguments System V passes.*%items arrives in rdi/);
    await page.keyboard.press(".");
    await shows(user.view.locator("[data-change]"), /^%empty = icmp.*\n%empty:i1 = G_ICMP[^\n]*$/);
    await shows(user.view, /G_ARGUMENTS.*%item = load/);
    await page.getByRole("slider", { name: "Step" }).press("End");
    await shows(user.view.locator("[data-change=added]"), /^G_RET/);
    await user.press("Rewind");
    await user.press("Play");
    await shows(explanation, /[2-9] of \d+/);
  });

  test("can keep to the selection", async (user, page) => {
    await user.stage("Translate");
    await user.sourceLine("%at = getelementptr").click();
    await page.getByLabel("Only the selection").check();
    await user.press("Next step");
    await shows(page.getByRole("region", { name: "Explanation" }), /1 of 1\D.*%at = getelementptr.*G_PTR_ADD/);
  });

  test("a threshold, or a rule that is switched off, changes the decision", async (user, page) => {
    await user.choose("Example", "A switch");
    const clusters = page.getByRole("list", { name: "Switch clusters" });
    await user.press("switch.bits");
    await user.press("Switch this rule off");
    await shows(clusters, /^Jump table[^B]*$/);
    await user.press("Options (2)");
    await page.getByLabel("Fewest cases for a jump table").fill("9");
    await page.keyboard.press("Enter");
    await shows(clusters, /^(Compare\d+bb\.\d+){9}$/);
  });
});
