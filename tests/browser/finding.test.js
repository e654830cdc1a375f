// Getting to things: an error's line, the followed row, a match, a function, and room to see them.

import assert from "node:assert/strict";
import { manyFunctions } from "./inputs.js";
import { MARGIN, shows, suite } from "./suite.js";

const SMALL = { viewport: { width: 1280, height: 720 } };

/** Waits until nothing clips or covers the middle of the element. */
async function isInSight(locator) {
  const isOnTop = (element) => {
    const { left, top, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + 40, top + height / 2));
  };
  for (let tries = 0; tries < 50 && !(await locator.evaluate(isOnTop)); tries++)
    await locator.page().waitForTimeout(100);
  assert.ok(await locator.evaluate(isOnTop));
}

const sizeOf = (page, pane) => page.locator(`.pane.${pane}`).boundingBox();

suite("finding things", (test) => {
  test("an error's link scrolls, marks, places the caret and changes function, every time", async (user, page) => {
    await user.open(manyFunctions(12, 25).replace(/(@f9[^]*?add i32 %v0,) 1000/, "$1"));
    const link = page.getByRole("button", { name: "Error on line 231" }).first();
    for (let time = 0; time < 2; time++) {
      await page.locator(".cm-scroller").evaluate((scroller) => scroller.scrollTo(0, 0));
      await link.click();
      await shows(page.locator(".is-visited"), /^ {2}%v1 = add i32 %v0,$/);
      await isInSight(page.locator(".is-visited"));
    }
    assert.equal(await page.getByLabel("Function", { exact: true }).inputValue(), "f9");
    await page.keyboard.type(" 4660");
    await shows(user.view, /4660/);
  });

  test(
    "on a phone, an error's link turns to the IR",
    async (user, page) => {
      await user.open("define i32 @main() {\n  store i32 1, ptr null\n  ret i32 0\n}");
      await user.press("Run");
      await user.press("Error on line 2");
      await isInSight(page.locator(".is-visited"));
    },
    { viewport: { width: 360, height: 740 } },
  );

  test(
    "the followed row is in sight above the fields, on any target",
    async (user) => {
      const followed = user.view.locator("[data-focus] .line");
      await isInSight(followed);
      await user.sourceLine("ret i32 %sum").click();
      for (const target of ["wasm32", "AArch64", "ARMv7", "x86-64"]) {
        await user.choose("Target", target);
        await isInSight(followed);
      }
    },
    SMALL,
  );

  test(
    "an edit leaves the view where it was scrolled to",
    async (user, page) => {
      await user.press("Text");
      await user.sourceLine("ret i32 %sum").click();
      await isInSight(user.line("retq"));
      await page.locator(".listing").evaluate((list) => list.scrollTo(0, 0));
      await page.keyboard.type("?");
      await shows(page.locator(".banner"), /^Stale/);
      await isInSight(user.line("testq"));
    },
    SMALL,
  );

  test("search counts what it underlines, in every view", async (user, page) => {
    const agrees = async (text) => {
      await page.getByLabel("Search this stage").fill(text);
      await user.view.locator("[data-match]").first().waitFor();
      const underlined = await page.locator(".stages [data-match]").count();
      await shows(page.locator(".search output"), new RegExp(`^${underlined} found$`));
    };
    await page.setViewportSize({ width: 1440, height: 2400 });
    await user.stage("Translate");
    await agrees("getelementptr");
    await user.press("Diff");
    await agrees("icmp");
    await user.press("Keep this stage beside the others");
    await user.stage("Select");
    await agrees("G_ADD");
    await user.press("Compare");
    await user.stage("Encode");
    await agrees("ldr");
    await page.keyboard.press("Enter");
    await shows(page.locator(".compare-row[data-current]"), /ldr/);
  });

  test("a pin goes with the text that it pinned", async (user, page) => {
    await user.stage("Input");
    await user.line("%more = icmp").getByText("%next").click();
    await user.line("%item = load").click(MARGIN);
    await user.line("ret i32").click(MARGIN);
    for (const [text, left] of [
      ["%next = add", /^2 line \d+3 line \d+$/],
      ["%item = load", /^3 line \d+$/],
    ]) {
      await user.sourceLine(text).click();
      await page.keyboard.press("ControlOrMeta+Shift+k");
      await shows(page.locator(".pins"), left);
    }
    await user.type(manyFunctions(1, 40));
    await shows(page.locator(".pins"), /^$/);
  });

  test("panes are resized by pointer and key, and hidden", async (user, page) => {
    const before = await sizeOf(page, "stages");
    await page.getByRole("separator", { name: "Width of the IR" }).hover();
    await page.mouse.down();
    await page.mouse.move(300, 400);
    await page.mouse.up();
    await page.getByRole("separator", { name: "Height of the steps" }).press("ArrowDown");
    await page.reload();
    await user.view.waitFor();
    const after = await sizeOf(page, "stages");
    assert.ok(after.width > before.width + 150 && after.height > before.height + 20);

    await user.press("Show only the stages");
    await page.locator(".pane.source").waitFor({ state: "hidden" });
    assert.ok((await sizeOf(page, "stages")).width > 1400);
    await user.press("Run");
    await shows(page.locator(".console:visible"), /^sum 42/);
    assert.ok((await sizeOf(page, "dock")).height > 700);
    await page.getByRole("checkbox", { name: "Source", exact: true }).check();
    await page.locator(".pane.source").waitFor();
  });

  test("a long list of functions is searched", async (user, page) => {
    await user.open(manyFunctions(150, 14));
    await user.press("Search the names");
    await shows(page.locator(".finder output"), /^The first 100 of 150 functions$/);
    await page.keyboard.type("14");
    await shows(page.locator(".finder output"), /^12 functions$/);
    await page.keyboard.type("7");
    await shows(page.locator(".finder output"), /^1 function$/);
    await page.keyboard.press("Enter");
    await user.stage("Input");
    await shows(user.view, /define i32 @f147/);
  });

  test("Ctrl+F finds text that the editor has not drawn", async (user, page) => {
    await user.open(manyFunctions(40, 25));
    await shows(page.locator(".cm-content"), /@f0/);
    await page.locator(".cm-content").press("ControlOrMeta+f");
    await page.keyboard.type("@f39");
    await page.keyboard.press("Enter");
    await isInSight(user.sourceLine("@f39"));
    await page.keyboard.press("Escape");
    await page.locator(".cm-search").waitFor({ state: "detached" });
  });

  test("options are reset at once, and advice names them rather than flags", async (user, page) => {
    await user.choose("Example", "A byte shuffle");
    await user.press("Options (1)");
    await user.press("Reset the options");
    await page.getByRole("button", { name: "Options", exact: true }).waitFor();
    await page.keyboard.press("Escape");
    const messages = page.getByRole("status", { name: "Messages" });
    await user.type(
      "define i32 @f(i32 %x) {\n  %r = call i32 @llvm.x86.sse42.crc32.32.32(i32 %x, i32 %x)\n  ret i32 %r\n}",
    );
    await shows(messages, /to the target features in Options/);
    await user.choose("Example", "A switch");
    await user.type('target triple = "mips-linux-gnu"\ndefine void @f() {\n  ret void\n}');
    await shows(messages, /choose one in the Target list/);
  });
});
