// Nothing that was typed is replaced without a way back that survives a reload.

import assert from "node:assert/strict";
import { anotherTab, arrive, fixture, shows, suite } from "./suite.js";

const named = (name) => `define void @${name}() {\n  ret void\n}`;
const editor = (page) => page.locator(".source .cm-content").first();
const recent = (page) => page.getByRole("group", { name: "Recent" });

async function reopen(user, page, name) {
  await page.reload();
  await user.press("Recent");
  await recent(page).getByRole("button", { name }).first().click();
}

suite("keeping work", (test) => {
  test("another tab never takes this one's text", async (user, page) => {
    const home = page.url();
    const early = await anotherTab(page, home);
    await user.type(named("mine"));
    await page.reload();
    const late = await anotherTab(page, home);
    await shows(editor(late.tab), /@mine/);
    await editor(page).press("ControlOrMeta+End");
    await page.keyboard.type(" ; more");
    await page.reload();

    await early.user.stage("Input");
    await late.user.stage("Input");
    const lesson = await anotherTab(page, `${home}#lesson=memcpy`);
    await lesson.user.press("Leave the lesson");
    for (const { tab } of [early, late, lesson]) await tab.reload();
    await page.reload();
    await shows(editor(page), /@mine.*; more$/);
    await shows(editor(early.tab), /^(?!.*@mine).*return/);
    await shows(editor(late.tab), /@mine.*}$/);
    await shows(editor((await anotherTab(page, home)).tab), /; more$/);
  });

  const REPLACEMENTS = {
    "an example": (user, page) => page.getByLabel("Example").press("ArrowDown"),
    "a file": (user) => user.open(named("opened")),
    "a paste over all of it": (user) => user.type(named("pasted")),
    async "a link and a keystroke"(user, page) {
      await page.goto(`${page.url()}#${fixture("link-1.txt")}`);
      await shows(editor(page), /@stored/);
      await editor(page).pressSequentially(" ");
    },
  };
  for (const [cause, replace] of Object.entries(REPLACEMENTS)) {
    test(`what ${cause} replaces is under Recent after a reload`, async (user, page) => {
      await user.type(named("mine"));
      await replace(user, page);
      await shows(editor(page), /^(?!.*@mine)/);
      const shown = await editor(page).textContent();
      await page.reload();
      assert.equal(await editor(page).textContent(), shown);
      await reopen(user, page, "@mine");
      await shows(editor(page), /@mine/);
    });
  }

  test("a program's input is work too, and one click brings it back", async (user, page) => {
    await user.press("Program");
    await page.getByLabel("Standard input").fill("the first of two inputs");
    await page.getByLabel("Standard input").fill("typed by hand");
    await user.choose("Example", "A switch");
    await user.press("Bring it back");
    assert.equal(await page.getByLabel("Standard input").inputValue(), "typed by hand");
    await user.press("Recent");
    await recent(page).getByRole("button", { name: /^@sum/ }).last().click();
    assert.equal(await page.getByLabel("Standard input").inputValue(), "the first of two inputs");
  });

  test("a lesson keeps its page and its edits, and Undo never mixes it with the draft", async (user, page) => {
    await user.type(named("mine"));
    await arrive(page, `${page.url()}#lesson=memcpy`);
    await user.press("Next");
    await user.type(named("tried"));
    await page.reload();
    await shows(page.locator(".lesson"), /2 of/);
    await shows(editor(page), /@tried/);
    await user.press("Next");
    await user.press("Leave the lesson");
    await editor(page).press("ControlOrMeta+z");
    assert.match(await editor(page).textContent(), /^define void @mine/);
    await shows(editor((await anotherTab(page, page.url())).tab), /@mine/);
    await reopen(user, page, /@tried.*from the lesson/);
    await shows(editor(page), /@tried/);
  });

  test("removing an input can be undone", async (user, page) => {
    await user.type(named("mine"));
    await user.press("Recent");
    await user.press("Remove @mine");
    await shows(recent(page), /^Whatever/);
    await user.press("Undo");
    await user.choose("Example", "A switch");
    await reopen(user, page, "@mine");
    await shows(editor(page), /@mine/);
  });

  test("a full browser is reported, and drops no older work to make room", async (user, page) => {
    await user.type(named("older"));
    await page.reload();
    await page.evaluate(() => {
      for (let size = 1 << 22; size > 0; size >>= 1) {
        try {
          localStorage.setItem(`filler ${size}`, "x".repeat(size));
        } catch {
          // A smaller one may fit.
        }
      }
    });
    await user.type(named("newer"));
    await shows(page.getByRole("status", { name: "Messages" }), /would not store this input/);
    await user.choose("Example", "A switch");
    await user.press("Recent");
    await shows(recent(page), /@newer.*@older/);
  });
});
