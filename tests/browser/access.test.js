// Assistive technology, phones and projectors.

import assert from "node:assert/strict";
import axe from "axe-core";
import { shows, suite } from "./suite.js";

const STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

async function audit(page, place, found, within = "body") {
  await page.locator(".stages[aria-busy=false]").waitFor({ state: "attached" });
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const run = ([within, values]) => window.axe.run(within, { runOnly: values, resultTypes: ["violations"] });
  for (const { id, nodes } of (await page.evaluate(run, [within, STANDARDS])).violations) {
    found.push(`${place}: ${id}: ${nodes[0].target} ${nodes[0].any[0]?.message ?? ""}`);
  }
}

async function openLesson(page, name) {
  await page.locator("summary", { hasText: "Inside the back end" }).click();
  await page.getByRole("button", { name }).click();
}

/** Each example, and the views that it is the first to show. */
const TOUR = [
  ["Sum an array", "Bytes", "Text", "Diff", "Graph", "Table"],
  ["Variables to values", "Rewrites"],
  ["A byte shuffle", "Folds"],
  ["A switch", "Translation"],
  ["128-bit arithmetic", "Actions"],
  ["Register banks", "Banks"],
  ["Register pressure", "Live ranges", "Table"],
  ["A protected frame", "Frame"],
];

suite("access", (test) => {
  for (const colorScheme of ["light", "dark"]) {
    test(
      `axe finds nothing in any view, in ${colorScheme}`,
      async (user, page) => {
        const found = [];
        const look = async (place, within = ".stages") => {
          await page.locator(".stages .waiting").waitFor({ state: "detached" });
          await audit(page, place, found, within);
        };
        for (const [example, ...views] of TOUR) {
          await user.choose("Example", example);
          for (const view of views)
            await page
              .getByRole("group", { name: "View" })
              .getByRole("button", { name: view })
              .click()
              .then(() => look(view));
        }
        await user.stage("Select");
        await user.press("Next step");
        await page.locator(".cm-lineNumbers .cm-gutterElement").nth(6).click();
        await look("Patterns, a step and a pin", "body");
        await user.choose("Selector", "DAG");
        await user.stage("Schedule").then(() => look("DAG"));
        await user.choose("Target", "wasm32");
        for (const stage of ["Structure", "Stackify"]) await user.stage(stage).then(() => look(stage));
        await user.choose("Example", "C: a checksum");
        await user.press("Compare");
        await user.press("Run");
        await shows(page.locator(".console"), /^f4\n/);
        await look("Compare, Run and the gallery", "body");
        await user.type("define void @f() {\n  ret i32\n}").then(() => look("An error", "body"));
        await page.keyboard.press("ControlOrMeta+f").then(() => look("Find in the editor", ".source"));
        for (const panel of ["Options", "Recent", "Share", "Keys", "Lessons"]) {
          await page.keyboard.press("Escape");
          await user.press(panel).then(() => look(panel, ":popover-open"));
        }
        await openLesson(page, "Your own language");
        for (let step = 0; step < 3; step++) await user.press("Next");
        await user.press("%test").then(() => look("A lesson", ".lesson"));
        assert.deepEqual(found, []);
      },
      { colorScheme, reducedMotion: "reduce" },
    );
  }

  test(
    "a phone shows one pane at a time, with large targets and no sideways scroll",
    async (user, page) => {
      await user.press("Lessons");
      await openLesson(page, "Spilling");
      for (const pane of ["Source", "Stages", "Steps", "Program"]) {
        await page.getByRole("navigation").getByRole("button", { name: pane }).click();
        assert.equal(await page.locator(".pane:visible").count(), 1);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 360), pane);
        const small = (all) =>
          all
            .filter((control) => Math.min(control.offsetWidth, control.offsetHeight) < 44)
            .map((control) => control.outerHTML);
        assert.deepEqual(await page.locator(":is(button, select, a):visible").evaluateAll(small), []);
      }
    },
    { viewport: { width: 360, height: 740 }, hasTouch: true },
  );

  test(
    "one key gives a projector 24 px text, which a clicker steps",
    async (user, page) => {
      await page.keyboard.press("p");
      assert.equal(await page.locator(".top-bar, .source, footer").locator("visible=true").count(), 0);
      const size = (code) => parseFloat(getComputedStyle(code).fontSize) * code.currentCSSZoom;
      assert.ok((await user.view.locator("code").first().evaluate(size)) >= 24);
      assert.ok(await page.evaluate(() => document.documentElement.scrollHeight <= innerHeight + 1));
      await page.keyboard.press("PageDown");
      await shows(page.locator(".explanation .lead"), /^emit\.encode/);
      await page.keyboard.press("Escape");
      await page.keyboard.press("?");
      await shows(page.getByRole("dialog"), /Projector mode/);
    },
    { viewport: { width: 1280, height: 720 } },
  );
});
