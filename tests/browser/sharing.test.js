// Links, drafts, embedding, and working without a network.

import assert from "node:assert/strict";
import {
  copyFileSync,
  cpSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { ROOT } from "../../scripts/system.js";
import { serve } from "./site.js";
import { anotherTab, arrive, download, fixture, shows, suite } from "./suite.js";
import { LESSONS } from "./lessons.js";

const linkTo = (data) => `v1.${deflateSync(JSON.stringify(data)).toString("base64url")}`;
const editor = (page) => page.locator(".cm-content");
const MINE = "define void @mine() {\n  ret void\n}";

/** A tab that has changed nothing has no session of its own to prefer. */
const UNTOUCHED = { language: "C" };

const scratch = mkdtempSync(join(tmpdir(), "lowerdeck-"));
after(() => rmSync(scratch, { recursive: true }));

async function showsStoredState(page) {
  await page.locator("#tab-dag-build[aria-selected=true]").waitFor();
  await shows(page.locator(".stepper .count"), /^1 of 2$/);
  await shows(page.locator(".pins"), /1 line 6.*3 line 8.*4 %x/s);
  await shows(page.locator(".pinned-stage"), /<b>bold<\/b>/);
  const values = await Promise.all(
    ["Target", "Function", "Arguments"].map((name) => page.getByLabel(name, { exact: true }).inputValue()),
  );
  assert.deepEqual(values, ["aarch64", "stored", "6, 7"]);
  assert.equal(await page.locator("b:text('bold')").count(), 0);
  assert.doesNotMatch(await page.locator(".console").textContent(), /ran as/);
}

suite("links and drafts", (test) => {
  test("a link of version 1 restores stage, step and pins, and so does the link made from it", async (user, page) => {
    await arrive(page, `${page.url()}#${fixture("link-1.txt")}`);
    await showsStoredState(page);
    await user.press("Share");
    await arrive(page, await page.getByRole("textbox", { name: "Link" }).inputValue());
    await showsStoredState(page);
  });

  test(
    "a draft of version 1 opens whole",
    async (user, page) => {
      await page.evaluate((draft) => localStorage.setItem("lowerdeck.draft", draft), fixture("draft-1.json"));
      await page.reload();
      await showsStoredState(page);
      await showsStoredState((await anotherTab(page, page.url())).tab);
    },
    UNTOUCHED,
  );

  test(
    "a recent input and a session of version 1 open whole",
    async (user, page) => {
      const work = fixture("work-1.json");
      await page.evaluate((work) => localStorage.setItem(`lowerdeck.work.${JSON.parse(work).id}`, work), work);
      await page.reload();
      await showsStoredState(page);
      await user.press("Compare");
      await page.getByLabel("Own input").check();
      await shows(editor(page).last(), /@aside/);

      const { tab } = await anotherTab(page, page.url());
      const store = (session) => sessionStorage.setItem(`lowerdeck.tab ${location.pathname} `, session);
      await tab.evaluate(store, fixture("session-1.json"));
      await tab.reload();
      await shows(tab.locator(".lesson"), /Spilling.*2 of/);
      await shows(editor(tab), /@scribbled/);
      await tab.getByRole("button", { name: "Leave the lesson" }).click();
      await showsStoredState(tab);
    },
    UNTOUCHED,
  );

  test("a link of version 1 with a lesson opens on its page", async (user, page) => {
    await arrive(page, `${page.url()}#${fixture("link-1-lesson.txt")}`);
    await shows(page.locator(".lesson"), /Predict · 2 of 3/);
    await showsStoredState(page);
  });

  test("no link overwrites the draft, and a bad one gets a message", async (user, page) => {
    const home = page.url();
    await user.type(MINE);
    const cases = [
      [fixture("link-1.txt").slice(0, -9), /damaged, or was cut short/],
      [linkTo({ version: 1, source: "", pins: "<img src=x>" }), /pins is missing or not valid/],
      [linkTo({ version: 1, source: " ".repeat(5 << 20) }), /more than 4 MiB/],
      ["v2.AAAA", /newer lowerdeck/],
    ];
    for (const [fragment, message] of cases) {
      await arrive(page, `${home}#${fragment}`);
      await shows(page.locator(".announcement"), message);
      await shows(editor(page), /@mine/);
    }
    await arrive(
      page,
      `${home}#${linkTo({ version: 1, release: "0.0.1", source: "define void @theirs() {\nret void\n}" })}`,
    );
    await shows(page.locator(".announcement"), /made with lowerdeck 0\.0\.1/);
    await user.stage("Input");
    await arrive(page, home);
    await shows(editor(page), /@mine/);
  });

  test("an input too large for a link is offered as a file", async (user, page) => {
    await user.open(`${MINE}\n${Array.from({ length: 2000 }, (_, n) => `; ${Math.sin(n)}`).join("\n")}`);
    await shows(editor(page), /@mine/);
    await user.press("Share");
    await shows(page.locator(".share"), /too large for a link/);
  });

  test(
    "an embed shows the chosen panes, read-only, and takes slide keys only when focused",
    async (user, page) => {
      await user.press("Share");
      const markup = await page.getByRole("textbox", { name: "Embed" }).inputValue();
      await page.route("**/host.html", (route) =>
        route.fulfill({ contentType: "text/html", body: `<link rel=icon href=data:,><button>Host</button>${markup}` }),
      );
      await page.goto(new URL("host.html", page.url()).href);
      const frame = page.frameLocator("iframe");
      await frame.getByRole("tabpanel").waitFor();
      assert.deepEqual([await frame.locator(".pane").count(), await frame.locator(".top-bar").count()], [3, 0]);
      await page.getByRole("button", { name: "Host" }).press("PageDown");
      await shows(frame.locator(".stepper .count"), /^\d+ steps/);
      await frame.locator(".explanation .scroller").press("PageDown");
      await shows(frame.locator(".stepper .count"), /^1 of/);
      await editor(frame).pressSequentially("zzz");
      assert.doesNotMatch(await editor(frame).textContent(), /zzz/);
    },
    { serviceWorkers: "block", expected: /Service Worker registration blocked/ },
  );

  test("an embed keeps its reader's edits through a reload, and opens the playground with them", async (user, page) => {
    await arrive(page, `${page.url()}?embed=source,stages&editable#${fixture("link-1.txt")}`);
    await user.type(MINE);
    await page.reload();
    await shows(editor(page), /@mine/);
    await user.type(MINE.replace("mine", "later"));
    const [opened] = await Promise.all([page.waitForEvent("popup"), page.getByText("Open in lowerdeck").click()]);
    await shows(editor(opened), /@later/);
    await user.press("Start again");
    await shows(editor(page), /@stored/);
    await user.press("Recent");
    await shows(page.getByRole("group", { name: "Recent" }), /@later.*from an embed.*@mine/);
  });
});

suite("without a network", (test) => {
  test("the site reloads under a sub-path with its server stopped, and updates only when told to", async (user, page, allow) => {
    const root = join(scratch, "site");
    cpSync(join(ROOT, "www/dist"), join(root, "dist"), { recursive: true });
    const { address, close } = await serve(root, "/course/week-3/");
    allow(address);
    try {
      await page.goto(address);
      await page.evaluate(() => navigator.serviceWorker.ready);
      await page.reload();
      const other = await anotherTab(page, address);
      await other.user.speak("LLVM IR");
      await other.user.type(MINE.replace("mine", "other"));
      // The server's files change their names with each version.
      const assets = join(root, "dist/assets");
      const script = readdirSync(assets).find((name) => name.endsWith(".js"));
      renameSync(join(assets, script), join(assets, "new.js"));
      for (const [file, from, to] of [
        ["service-worker.js", 'VERSION = "', 'VERSION = "2'],
        ["service-worker.js", script, "new.js"],
        ["index.html", script, "new.js"],
        ["index.html", "<title>", "<title>new "],
      ]) {
        writeFileSync(join(root, "dist", file), readFileSync(join(root, "dist", file), "utf8").replace(from, to));
      }
      await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
      await shows(page.locator(".announcement"), /new version/);
      assert.equal(await page.title(), "lowerdeck");
      await user.press("Update and reload");
      await page.waitForFunction(() => document.title === "new lowerdeck");

      assert.equal(await other.tab.title(), "lowerdeck");
      await other.user.press("Share");
      assert.match(String(await download(other.tab, () => other.user.press("Save as HTML"))), /part-compiler/);
      await other.tab.keyboard.press("Escape");
      await other.user.press("Update and reload");
      await other.tab.waitForFunction(() => document.title === "new lowerdeck");
      await shows(editor(other.tab), /@other/);
    } finally {
      await close();
    }
    await page.reload();
    await user.choose("Example", "Sum an array");
    await user.press("Run");
    await shows(page.locator(".console"), /^sum 42\n/);
    assert.match(
      String(await user.press("Share").then(() => download(page, () => user.press("Save as HTML")))),
      /part-compiler/,
    );
  });

  test("a saved page of version 1 opens, keeps edits, and calls its links local", async (user, page, allow) => {
    const file = join(scratch, "version-1.html");
    const blank = readFileSync(join(ROOT, "www/dist/lowerdeck.html"), "utf8");
    writeFileSync(file, blank.replace(/<script id="part-state" type="text\/plain">/, `$&${fixture("link-1.txt")}`));
    const address = pathToFileURL(file).href;
    allow(address);
    await page.goto(address);
    await showsStoredState(page);
    await user.type(MINE);
    await page.reload();
    await shows(editor(page), /@mine/);
    await user.press("Share");
    await shows(page.locator(".share"), /nobody else can open a link/);
    const again = await anotherTab(page, address);
    await showsStoredState(again.tab);
    await again.user.press("Recent");
    await shows(again.tab.getByRole("group", { name: "Recent" }), /@mine/);
  });

  test("a teacher's lesson survives a reload, a link and a saved page", async (user, page, allow) => {
    const lesson = fixture("lesson-1.json");
    const file = { name: "a.json", mimeType: "application/json", buffer: Buffer.from(lesson) };
    await page.locator("#lesson-file").setInputFiles(file);
    await user.press("Next");
    await page.reload();
    await shows(page.locator(".lesson"), /Predict · 2 of 3/);
    await user.press("Share");
    const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
    await page.keyboard.press("Escape");
    await user.press("Leave the lesson");
    await page.reload();
    await user.press("Share");
    const saved = join(scratch, "lesson.html");
    writeFileSync(saved, await download(page, () => user.press("Save as HTML")));

    await page.evaluate(() => localStorage.clear());
    await shows((await anotherTab(page, link)).tab.locator(".lesson"), /Predict · 2 of 3/);
    allow(pathToFileURL(saved).href);
    await page.goto(pathToFileURL(saved).href);
    await user.press("Lessons");
    await page.locator(".own-lessons button").first().click();
    await shows(page.locator(".lesson"), /Step · 1 of 3/);
  });

  test("the one file edits, steps, draws, runs and saves itself, alone in a folder", async (user, page, allow) => {
    const file = join(mkdtempSync(join(scratch, "alone-")), "lowerdeck.html");
    copyFileSync(join(ROOT, "www/dist/lowerdeck.html"), file);
    assert.ok(statSync(file).size < 5e6);
    const saved = join(scratch, "saved.html");
    [file, saved].forEach((path) => allow(pathToFileURL(path).href));
    await page.context().setOffline(true);
    await page.goto(pathToFileURL(file).href);
    await user.view.waitFor();
    await user.speak("LLVM IR");
    await user.type('define i32 @main() {\n  %"</script>" = add i32 40, 3\n  ret i32 %"</script>"\n}');
    await user.press("Next step");
    await user.press("Graph");
    await user.view.locator("svg text").first().waitFor();
    await user.press("Share");
    writeFileSync(saved, await download(page, () => user.press("Save as HTML")));
    await page.evaluate(() => localStorage.clear());
    await page.goto(pathToFileURL(saved).href);
    await shows(editor(page), /<\/script>/);
    await shows(page.locator(".stepper .count"), /^1 of/);
    await user.press("Run");
    await shows(page.locator(".console"), /exited with code 43/);
    await user.press("Lessons");
    assert.equal(await page.locator(".lesson-list li").count(), LESSONS.length);
  });
});
