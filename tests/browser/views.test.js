// Each stage's own view, on each target.

import assert from "node:assert/strict";
import { MARGIN, download, shows, suite } from "./suite.js";

const TARGETS = {
  "x86-64": { jump: /jmp\w* \*%r.*ff e[0-7]/, add: /addl/, field: "ModRM.reg", call: "R_X86_64_PLT32" },
  AArch64: { jump: /br x\d+.* 1f d6/, add: /add w/, field: "Rd", call: "R_AARCH64_CALL26" },
  ARMv7: { jump: /(add pc|bx r|mov pc).* e[01]/, add: /add r/, field: "Rd", call: "R_ARM_CALL" },
  wasm32: { jump: /br_table.*0e /, add: /local\.get/, field: "local", call: "R_WASM_FUNCTION_INDEX_LEB" },
};

for (const [target, expected] of Object.entries(TARGETS)) {
  suite(`the views on ${target}`, (test) => {
    const open = async (user, example) => {
      await user.choose("Example", example);
      await user.choose("Target", target);
    };

    test("a switch shows its clusters, and clicking it lights its jump's bytes", async (user, page) => {
      await open(user, "A switch");
      await shows(page.getByRole("list", { name: "Switch clusters" }), /Jump table0bb.*5000/);
      await user.line("switch i32").click(MARGIN);
      await user.press("Graph");
      await shows(user.view.locator(".edge-label"), /0, 5/);
      await user.stage("Encode");
      await user.press("Bytes");
      await shows(user.view.locator(".line[data-light=pin-1]"), expected.jump);
      await shows(page.locator(".cm-line[data-light=pin-1]"), /^ {2}switch i32 %code, label %other \[$/);
    });

    test("every stage has text, a diff and a graph with its loop", async (user, page) => {
      await open(user, "Sum an array");
      const tab = page.getByRole("tab", { selected: true });
      // The stages on IR are the same for all targets.
      await (target === "x86-64" ? tab.press("Home") : user.stage("Translate"));
      do {
        await user.press("Text");
        await shows(user.view.locator(".block-label"), /in a loop/);
        await user.press("Diff");
        await user.view.locator(".line").first().waitFor();
        const hasChanges = /\d change/.test(await tab.getAttribute("aria-label"));
        assert.equal((await user.view.locator("[data-change]").count()) > 0, hasChanges);
        await user.press("Graph");
        await user.view.locator(".edge.is-back").first().waitFor({ state: "attached" });
        await tab.press("ArrowRight");
      } while ((await tab.getAttribute("id")) !== "tab-parse");
    });

    test("the DAG has typed ports, chains and a schedule, and leads on to bytes", async (user, page) => {
      await open(user, "Sum an array");
      await user.choose("Selector", "DAG");
      await user.stage("DAG");
      const load = user.view.locator(".node").filter({ has: page.locator(".svg-code", { hasText: /^load/i }) });
      await shows(load.locator(".port"), /^i32\nch$/);
      assert((await user.view.locator(".edge.is-chain").count()) > 0);
      await page.getByLabel("Only near the selection").check();
      await page.getByLabel(/: \d+ of \d+ nodes/).waitFor();
      await load.click();
      await user.stage("Schedule");
      await shows(load.locator(".order"), /^\d+$/);
      await user.stage("Encode");
      await shows(user.view.locator(".line[data-light=pin-1]"), /addl \(|ldr|i32\.load/);
    });

    test("legalising names the type and its parts", async (user) => {
      await open(user, "128-bit arithmetic");
      const row = user.view.getByRole("article").filter({ hasText: "i128 = G_ADD" });
      await shows(row.locator(".reason"), /An i128 takes [24] registers of i(32|64)/);
      await shows(row.locator(".after"), /:i(32|64)/);
    });

    test("a pattern is outlined over what it covers", async (user, page) => {
      await open(user, "Sum an array");
      await user.stage("Select");
      const row = user.view.getByRole("article").filter({ hasText: "G_LOAD" });
      await page.getByLabel("Routine too").check();
      await shows(row.locator(".reason"), /select\.pattern .*(takes in the|an instruction for just this load)/);
      assert.equal(await row.locator(".before").evaluate((box) => getComputedStyle(box).borderStyle), "dashed");
    });

    test("a field lights its operand, and a call names its relocation", async (user, page) => {
      await open(user, "Sum an array");
      await user.line(expected.add).click(MARGIN);
      await page.getByRole("img", { name: `${expected.field}:` }).hover();
      await shows(page.locator(".operand[data-active]"), /^(%e\w+|[wr]?\d+)$/);
      await user.choose("Function", "@main");
      await user.line(/(call|bl)q? @?printf/).click(MARGIN);
      await shows(page.locator(".field-note"), new RegExp(`${expected.call} for printf`));
    });

    test("the frame has the canary above the buffer, which leads to its users", async (user, page) => {
      await open(user, "A protected frame");
      await shows(page.getByRole("figure", { name: "Stack frame" }), /Canary[48] bytes.*Local40 bytes.*Local4 bytes/);
      await page.locator(".area", { hasText: "40 bytes" }).click();
      await shows(page.locator(".cm-line[data-light]"), /call void @read/);
    });

    if (target === "wasm32") {
      test("scopes nest, and values share locals", async (user) => {
        await open(user, "Sum an array");
        await user.stage("Structure");
        const indent = (text) => user.line(text).evaluate((line) => Number(line.style.getPropertyValue("--depth")));
        assert.equal(await indent(/= load/), (await indent(/^loop/)) + 1);
        await user.stage("Stackify");
        await shows(user.view.locator(".range title"), /%items is in local 0/);
      });
      return;
    }

    test("banks colour each value, and a copy between them gives its cost", async (user) => {
      await open(user, "Register banks");
      await shows(user.line("COPY"), /bank\.copy %\w+ is in \w+ but is needed in gpr, which costs \d/);
      const banks = await user.line("COPY").locator("[data-bank]").all();
      assert.equal(new Set(await Promise.all(banks.map((value) => value.getAttribute("data-bank")))).size, 2);
    });

    test("a spilled value shows in the chart, with what held the registers", async (user, page) => {
      await open(user, "Register pressure");
      await user.line("spill").click(MARGIN);
      const explanation = page.getByRole("region", { name: "Explanation" });
      await shows(explanation, /%\w+ is spilled from \w+ to %spill/);
      const [, value, register] = /(%\w+) is spilled from (\w+)/.exec(await explanation.textContent());
      await shows(explanation.locator(".holders"), new RegExp(`${register}: ${value}`));
      await shows(user.view.locator(".range[data-spilled] title"), new RegExp(`${value} is on the stack`));
      await shows(user.view.locator(".gauge[data-over]"), /5!/);
      await user.press("By value");
      await shows(user.view.locator(".chart-head"), new RegExp(value));
      await user.stage("Frame");
      await shows(page.locator(".area[data-light]"), new RegExp(`^Spill slot.*holds.*${value}`));
    });
  });
}

suite("the views on any target", (test) => {
  test("a fold draws its lanes, and a call that stays says why", async (user, page) => {
    await user.choose("Example", "A byte shuffle");
    await page.getByRole("img", { name: /^Lanes: %x\[3\], %x\[2\].*%x\[4\], zeroinitializer/ }).waitFor();
    await user.view.getByText("Why not?").click();
    await shows(user.view.locator("details[open]"), /x86\.pshufb\.const-mask.*mask/);
  });

  test("routine rewrites are folded until they are asked for", async (user, page) => {
    await user.stage("Translate");
    const row = user.view.getByRole("article").filter({ hasText: "G_ICMP %count" });
    await shows(user.view.locator(".routine-run").first(), /^1 routine step%empty = icmp/);
    assert.equal(await row.count(), 0);
    await user.view.locator(".routine-run").first().click();
    await row.waitFor();
    await page.getByLabel("Routine too").check();
    await shows(user.view.locator(".routine-run"), /^$/);
  });

  test("the DAG names its nodes, and grows step by step", async (user, page) => {
    await user.type("define i32 @f(i32 %x) {\n  %y = xor i32 %x, -1\n  ret i32 %y\n}");
    await user.choose("Selector", "DAG");
    await user.stage("DAG");
    await shows(user.view.locator(".node"), /RETt3/);
    await user.press("Next step");
    await shows(user.view.locator(".node-id"), /^t0\nt1$/);
    await page.getByRole("slider", { name: "Step" }).press("End");
    await shows(user.view.locator(".node"), /RETt3/);
  });

  test("an expansion's own line is there until its step, and an instruction gives its effect", async (user, page) => {
    await user.type("define i32 @f(i32 %x) {\n  %q = udiv i32 %x, 7\n  ret i32 %q\n}");
    await user.stage("Legalise");
    await user.press("Text");
    await user.press("Next step");
    await shows(user.view.locator("[data-change=added]"), /^%q\.1:i32 = G_UMULH/);
    await user.press("Next step");
    await shows(user.view.locator("[data-change=removed]"), /^%q\.1:i32 = G_UMULH[^\n]*$/);
    await user.stage("Encode");
    await user.press("Bytes");
    await user.line("subl").click(MARGIN);
    await shows(page.locator(".field-note"), /Here: e\w+ = e\w+ - e\w+/);
  });

  test("an irreducible graph has all its edges, and no loop", async (user) => {
    await user.type(`define void @f(i1 %c, ptr %p) {
      entry: br i1 %c, label %a, label %b
      a: store volatile i8 1, ptr %p  br label %b
      b: store volatile i8 2, ptr %p  br label %a }`);
    await user.stage("Input");
    await user.press("Graph");
    await shows(user.view.locator(".node"), /store volatile i8 2/);
    assert.deepEqual([await user.view.locator(".edge").count(), await user.view.locator(".is-back").count()], [4, 0]);
  });

  test("a graph zooms, and exports as SVG and PNG", async (user, page) => {
    await user.press("Graph");
    const width = async () => (await user.view.locator(".drawing").boundingBox()).width;
    const before = await width();
    await user.press("Zoom in");
    assert((await width()) > before);
    assert.match(String(await download(page, () => user.press("SVG"))), /^<svg.*style="fill:.*retq/s);
    assert.equal((await download(page, () => user.press("PNG"))).toString("latin1", 1, 4), "PNG");
  });

  test(
    "attributes fold away, and are still copied",
    async (user, page) => {
      await user.type("define i32 @f(i32 noundef %x) {\n  ret i32 %x\n}");
      await user.stage("Input");
      assert.equal((await user.view.getByText("noundef").boundingBox()).width, 0);
      await user.press("Copy this stage");
      assert.match(await page.evaluate(() => navigator.clipboard.readText()), /@f\(i32 noundef %x\)/);
      await page.getByLabel("Attributes").check();
      assert((await user.view.getByText("noundef").boundingBox()).width > 0);
    },
    { permissions: ["clipboard-read", "clipboard-write"] },
  );

  test("the code downloads as assembly, an object and a module", async (user, page) => {
    await user.press("Download");
    const file = (name) => download(page, () => page.getByRole("button", { name }).click());
    assert.match(String(await file("Assembly module.s")), /^sum:$/m);
    assert.equal((await file("Object file")).toString("latin1", 1, 4), "ELF");
    assert(WebAssembly.validate(await file("WebAssembly module")));
  });

  test("the site carries the notices of what it contains", async (_, page) => {
    const address = await page.getByRole("link", { name: "Licences" }).evaluate((link) => link.href);
    const notices = await (await page.request.get(address)).text();
    for (const name of ["hashbrown", "preact", "@codemirror/view", "style-mod", "@fontsource/ibm-plex-mono"]) {
      assert.match(notices, new RegExp(`^${name} \\d`, "m"));
    }
  });

  test(
    "the page fits a phone",
    async (_, page) => {
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    },
    { viewport: { width: 360, height: 740 } },
  );
});
