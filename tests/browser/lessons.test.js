// Every page of every lesson, as a student sees it.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test as plainTest } from "node:test";
import { trace } from "lowerdeck";
import { ROOT } from "../../scripts/system.js";
import { shows, suite } from "./suite.js";

const FOLDER = join(ROOT, "www/lessons");
const LESSONS = readdirSync(FOLDER).map((file) => JSON.parse(readFileSync(join(FOLDER, file), "utf8")));
const STORED = readFileSync(new URL("fixtures/lesson-1.json", import.meta.url), "utf8");

const panel = (page) => page.getByRole("region", { name: "Lesson" });
const plain = (text) => new RegExp(text.replace(/\W/g, "\\$&"));
const load = (page, text) =>
  page
    .locator("#lesson-file")
    .setInputFiles({ name: "a.json", mimeType: "application/json", buffer: Buffer.from(text) });

function traceOf(source, { target, features, selector, optLevel, flags = {} }) {
  const set = Object.entries(flags).map(([name, value]) => `-${name}=${value}`);
  return trace(source, {
    target,
    selector,
    optLevel,
    features: features ? [features] : [],
    flags: ["-explain-declined", ...set],
  });
}

plainTest("the stages, rules and lines that the 18 lessons speak of all occur", () => {
  assert.equal(LESSONS.length, 18);
  for (const lesson of LESSONS) {
    const source = lesson.source.join("\n");
    const edited = source.replace(lesson.edit.find, () => lesson.edit.replace);
    for (const step of [...lesson.steps, lesson.edit]) {
      const label = `${lesson.id}: ${step.text}`;
      const config = { ...lesson.config, ...step.config };
      const { stages, errors } = traceOf(step === lesson.edit ? edited : source, config);
      const endsAtCombine = lesson.steps.some(({ text }) => text.includes("ends at Combine"));
      assert.deepEqual([errors.length, stages.at(-1).id], endsAtCombine ? [1, "instcombine"] : [0, "emit"], label);
      const stage = stages.find(({ id }) => id === step.stage);
      assert.ok(stage, label);
      assert.ok(!step.rule || stage.steps.some(({ rule }) => rule === step.rule), label);
      assert.ok(
        !step.line || stage.lines.some(({ sourceLines }) => sourceLines.includes(step.line)) || step.rule,
        label,
      );
      if (step.compare) assert.deepEqual(traceOf(source, { ...config, ...step.compare }).errors, [], label);
    }
    const texts = (text) =>
      traceOf(text, { ...lesson.config, ...lesson.edit.config })
        .stages.at(-1)
        .lines.map((line) => line.text);
    assert.notDeepEqual(texts(edited), texts(source), `${lesson.id}: the edit changes nothing`);
  }
});

suite("lessons", (test) => {
  test("each page drives the views", async (user, page) => {
    await user.press("Lessons");
    await page.getByRole("button", { name: LESSONS[0].title }).click();
    const arrives = async ({ text, stage, rule }) => {
      await shows(panel(page), plain(text.replaceAll("`", "")));
      await page.locator(`#tab-${stage}[aria-selected=true]`).waitFor();
      if (rule) await shows(page.locator(".explanation .lead .rule"), plain(rule));
    };
    for (const [index, { steps, question, edit }] of LESSONS.entries()) {
      for (const step of steps) await arrives(step).then(() => user.press("Next"));
      assert.ok(!(await panel(page).textContent()).includes(question.answer.replaceAll("`", "")));
      await panel(page).locator(".choices button").nth(question.correct).click();
      await shows(panel(page), /Right\./);
      await user.press("Next");
      await user.press("Make the edit");
      await arrives(edit);
      await user.press(index + 1 < LESSONS.length ? "Next lesson" : "Finish");
    }
    await shows(page.locator(".cm-content"), /@sum/);
  });

  test("can be taken by keyboard alone", async (user, page) => {
    const activate = async (pattern) => {
      for (let presses = 0; presses < 80; presses++) {
        if (pattern.test(await page.evaluate(() => document.activeElement.closest("button")?.textContent ?? ""))) {
          return page.keyboard.press("Enter");
        }
        await page.keyboard.press("Tab");
      }
      assert.fail(`Tab never reached ${pattern}`);
    };
    await activate(/^Lessons$/);
    await activate(/^Your own language/);
    await shows(panel(page), /1 of 5/);
    for (let step = 0; step < 3; step++) await activate(/^Next$/);
    await activate(/^%body$/);
    await shows(panel(page), /Not quite\. It is the only block/);
    await activate(/^Next$/);
    await activate(/^Make the edit$/);
    await page.keyboard.press("ControlOrMeta+Enter");
    await shows(page.locator(".console"), /^5050\n/);
  });

  test("a teacher's file of version 1 opens, and its markup stays text", async (user, page) => {
    await load(page, STORED);
    await shows(panel(page), /<img src=x onerror="alert\(1\)">.*Step · 1 of 3.*<script>alert\(2\)<\/script>/);
    await shows(user.view, /<b>bold<\/b>/);
    assert.equal(await page.locator("body :is(img[src=x], script), main b:text('bold')").count(), 0);
    assert.equal(
      await page
        .locator(".console")
        .textContent()
        .then((text) => /ran as/.test(text)),
      false,
    );
  });

  test("a damaged, newer or oversized file gets a message, and no lesson touches the draft", async (user, page) => {
    await user.type("define void @mine() {\n  ret void\n}");
    const changed = (change) => JSON.stringify({ ...JSON.parse(STORED), ...change });
    const cases = [
      [STORED.slice(0, 100), /not JSON/],
      [changed({ steps: [{ text: 3 }] }), /steps\.0\.text/],
      [changed({ version: 2 }), /newer lowerdeck/],
      [changed({ source: ["x".repeat(2 << 20)] }), /limit of 1 MiB/],
    ];
    for (const [text, message] of cases) {
      await load(page, text);
      await shows(page.locator(".announcement"), message);
    }
    await load(page, STORED);
    await panel(page).waitFor();
    await user.type("; scribbles");
    await page.reload();
    await shows(page.locator(".cm-content"), /scribbles/);
    await user.press("Leave the lesson");
    await shows(page.locator(".cm-content"), /@mine/);
  });
});
