// Every page of every lesson, as a student sees it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test as plainTest } from "node:test";
import { trace } from "lowerdeck";
import { LESSONS, panel, plain } from "./lessons.js";
import { shows, suite } from "./suite.js";

const STORED = readFileSync(new URL("fixtures/lesson-1.json", import.meta.url), "utf8");

const load = (page, text) =>
  page
    .locator("#lesson-file")
    .setInputFiles({ name: "a.json", mimeType: "application/json", buffer: Buffer.from(text) });

function traceOf(source, { features, flags = {}, ...options }) {
  const set = Object.entries(flags).map(([name, value]) => `-${name}=${value}`);
  return trace(source, {
    ...options,
    features: features ? [features] : [],
    flags: ["-explain-declined", ...set],
  });
}

plainTest("the stages, rules and lines that the lessons speak of all occur", () => {
  assert.ok(LESSONS.length >= 30);
  for (const lesson of LESSONS) {
    const source = lesson.source.join("\n");
    const edited = source.replace(lesson.edit.find, () => lesson.edit.replace);
    for (const step of [...lesson.steps, lesson.edit]) {
      const label = `${lesson.id}: ${step.text}`;
      const config = { ...lesson.config, ...step.config, function: step.function ?? lesson.function };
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
      traceOf(text, { ...lesson.config, ...lesson.edit.config, function: lesson.edit.function ?? lesson.function })
        .stages.at(-1)
        .lines.map((line) => line.text);
    assert.notDeepEqual(texts(edited), texts(source), `${lesson.id}: the edit changes nothing`);
  }
});

plainTest("no place among the choices gives the answer away", () => {
  const places = LESSONS.map(({ question }) => question.correct);
  for (const place of [0, 1, 2]) assert.ok(places.filter((own) => own === place).length < LESSONS.length / 2);
});

suite("lessons", (test) => {
  test("the buttons lead through a lesson, and on to the next", async (user, page) => {
    const [{ title, steps, question }, next] = LESSONS;
    await user.press("Lessons");
    await page.getByRole("button", { name: title }).first().click();
    for (const { text } of steps) await shows(panel(page), plain(text)).then(() => user.press("Next"));
    assert.doesNotMatch(await panel(page).textContent(), plain(question.answer));
    await panel(page).locator(".choices button").nth(question.correct).click();
    await shows(panel(page), /Right\./);
    await user.press("Next");
    await user.press("Make the edit");
    await shows(user.view, /slli/);
    await user.press("Next lesson");
    await shows(panel(page), plain(next.title));
    await user.press("Leave the lesson");
    await shows(page.locator(".cm-content"), /@sum/);
  });

  test("a teacher's mistake is named, with its line", async (user, page) => {
    const own = { ...LESSONS[0], id: "mine" };
    const withStep = (change) => JSON.stringify({ ...own, steps: [{ ...own.steps[0], ...change }] }, null, 1);
    const cases = [
      [{ stage: "emitt" }, "stage", /is not one of these: .*emit/],
      [{ rule: "c.prase" }, "rule", /is not one of these: c\.parse/],
      [{ line: 40 }, "line", /is not one of the source's 3 lines/],
      [{ veiw: "text" }, "veiw", /is not a key/],
    ];
    for (const [change, key, message] of cases) {
      const text = withStep(change);
      await load(page, text);
      await shows(page.locator(".announcement"), message);
      const line = text.split("\n").findIndex((own) => own.includes(`"${key}"`)) + 1;
      await shows(page.locator(".announcement"), new RegExp(`on line ${line},`));
    }
    assert.equal(await panel(page).count(), 0);
  });

  test("can be taken by keyboard alone", async (user, page) => {
    const activate = async (pattern) => {
      for (let presses = 0; presses < 80; presses++) {
        if (
          pattern.test(await page.evaluate(() => document.activeElement.closest("button, summary")?.textContent ?? ""))
        ) {
          return page.keyboard.press("Enter");
        }
        await page.keyboard.press("Tab");
      }
      assert.fail(`Tab never reached ${pattern}`);
    };
    await activate(/^Lessons$/);
    await activate(/^Inside the back end/);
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
      [changed({ version: 3 }), /newer lowerdeck/],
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
