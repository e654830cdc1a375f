// Links, drafts, embedding, and working without a network.

import assert from "node:assert/strict";
import { copyFileSync, cpSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { ROOT } from "../../scripts/system.js";
import { serve } from "./site.js";
import { download, shows, suite } from "./suite.js";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8").trim();
const linkTo = (data) => `v1.${deflateSync(JSON.stringify(data)).toString("base64url")}`;
const editor = (page) => page.locator(".cm-content");
const MINE = "define void @mine() {\n  ret void\n}";

const scratch = mkdtempSync(join(tmpdir(), "lowerdeck-"));
after(() => rmSync(scratch, { recursive: true }));

/** Loads the address afresh, although only its fragment may differ. */
async function arrive(page, address) {
  await page.goto("about:blank");
  await page.goto(address);
}

async function showsStoredState(page) {
  await page.locator("#tab-dag-build[aria-selected=true]").waitFor();
  await shows(page.locator(".stepper .count"), /^2 of/);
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

  test("a draft of version 1 opens whole", async (user, page) => {
    await page.evaluate((draft) => localStorage.setItem("lowerdeck.draft", draft), fixture("draft-1.json"));
    await page.reload();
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
      for (const [file, from, to] of [
        ["service-worker.js", 'VERSION = "', 'VERSION = "2'],
        ["index.html", "<title>", "<title>new "],
      ]) {
        writeFileSync(join(root, "dist", file), readFileSync(join(root, "dist", file), "utf8").replace(from, to));
      }
      await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
      await shows(page.locator(".announcement"), /new version/);
      assert.equal(await page.title(), "lowerdeck");
      await user.press("Update and reload");
      await page.waitForFunction(() => document.title === "new lowerdeck");
    } finally {
      await close();
    }
    await page.reload();
    await user.press("Run");
    await shows(page.locator(".console"), /^sum 42\n/);
    assert.match(
      String(await user.press("Share").then(() => download(page, () => user.press("Save as HTML")))),
      /part-compiler/,
    );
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
    assert.equal(await page.locator(".lesson-list li").count(), 18);
  });
});
