// Every page of every lesson, reached by Page Down alone, on three screens.
// With SCREENSHOTS set to a folder, each page is also saved there.

import assert from "node:assert/strict";
import { join } from "node:path";
import { LESSONS, panel, plain } from "./lessons.js";
import { arrive, shows, suite } from "./suite.js";

const SCREENS = {
  laptop: { viewport: { width: 1280, height: 720 } },
  projector: { viewport: { width: 1280, height: 720 }, colorScheme: "dark" },
  phone: { viewport: { width: 390, height: 780 } },
};

/** Runs in the page, and says what is wrong with it, if anything. */
function faultOf({ stage, rule, line, shows = "", view }) {
  const isInView = (element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    const found = document.elementsFromPoint(left + Math.min(width / 2, 60), top + Math.min(height / 2, 10));
    // A drawing's outline takes no pointer, so the drawing answers for it.
    return found.some((own) => (element.closest("svg") ?? element).contains(own));
  };
  const textOf = (element) => element?.textContent.replace(/\s+/g, " ") ?? "";
  if (document.querySelector(".stages[aria-busy=true]")) return "it is still compiling";
  const words = document.querySelector(".lesson-text");
  if (words.scrollHeight > words.clientHeight + 1 || !isInView(words)) return "its words are cut off";
  const machine = document.querySelector(".machine-sentence");
  if (machine) return isInView(machine) ? "" : "the machine is out of view";
  if (!document.querySelector(`#tab-${CSS.escape(stage)}[aria-selected=true]`)) return "another stage is shown";
  const sentence = document.querySelector(".explanation .lead");
  // On a projector and a phone, the lesson's words take the place of the explanation.
  if (sentence?.checkVisibility() && !isInView(sentence)) return "the step's sentence is out of view";
  if (document.querySelector(".analysis")) {
    return textOf(sentence).includes(shows.replaceAll("`", "")) ? "" : "the move is not told";
  }
  if (rule && !rule.split(" ").includes(textOf(sentence?.querySelector(".rule")))) return "another step is outlined";
  if (!rule && !line && !shows) return "";
  const subjects = [...document.querySelectorAll("#stage :is([data-focus], .focus)")];
  if (!subjects.some(isInView)) return `the subject is ${subjects.length > 0 ? "out of view" : "not marked"}`;
  const isRight = rule || !shows || view === "graph" || subjects.some((own) => textOf(own).includes(shows));
  return isRight ? "" : "another line is marked";
}

suite("presenting", (test) => {
  for (const [screen, options] of Object.entries(SCREENS)) {
    const present = async (user, page) => {
      await arrive(page, `${page.url()}#lesson=${LESSONS[0].id}`);
      await panel(page).waitFor();
      if (screen === "projector") await page.keyboard.press("p");
      const faults = [];
      const onward = () => page.keyboard.press("PageDown");
      const check = async (label, step) => {
        const isRight = `(${faultOf})(${JSON.stringify(step)}) === ""`;
        await page.waitForFunction(isRight, null, { timeout: 4000 }).catch(async () => {
          faults.push(`${label}: ${await page.evaluate(faultOf, step)}`);
        });
        if (process.env.SCREENSHOTS)
          await page.screenshot({ path: join(process.env.SCREENSHOTS, `${screen}-${label}.png`) });
      };
      for (const { id, steps, question, edit } of LESSONS) {
        for (const [index, step] of steps.entries()) {
          await shows(panel(page), plain(step.text));
          if (step.dock === "run") await onward();
          if (step.runsTo) await shows(page.locator(".machine .count"), /^[1-9]\d+ run/);
          else if (step.dock === "run") await shows(page.locator(".console"), /\d\n/);
          await check(`${id}-${index + 1}`, step.dock === "run" ? { stage: step.stage } : step);
          await onward();
        }
        await onward();
        await shows(panel(page), plain(question.answer));
        await check(`${id}-question`, { stage: steps.at(-1).stage });
        await onward();
        await onward();
        await check(`${id}-edit`, edit);
        await onward();
      }
      assert.deepEqual(faults, []);
    };
    test(`each page's subject is in view on a ${screen}`, present, options);
  }

  test("a prologue is shown before the copy that needs it", async (user, page) => {
    await arrive(page, `${page.url()}#lesson=calls`);
    await panel(page).waitFor();
    for (let turn = 0; turn < 2; turn++) await user.press("Next");
    await shows(user.view, /sw s0, 8\(sp\).*\$s0 = mv/);
  });

  test("Page Up undoes Page Down, in a lesson and at a stage's edge", async (user, page) => {
    const retraces = async (presses, look) => {
      const seen = [];
      for (let count = 0; count < presses; count++) {
        seen.push(await user.settled().then(look));
        await page.keyboard.press("PageDown");
      }
      for (const expected of seen.reverse()) {
        await page.keyboard.press("PageUp");
        assert.equal(await user.settled().then(look), expected);
      }
    };
    await user.type("define i32 @f(i32 %x) {\n  %r = mul i32 %x, 8\n  ret i32 %r\n}");
    await user.stage("Translate");
    await page.keyboard.press("p");
    await retraces(12, () => page.locator(".stages").textContent());
    await arrive(page, `${page.url()}#lesson=${LESSONS[0].id}`);
    await retraces(10, () => panel(page).textContent());
  });
});
