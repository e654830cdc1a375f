// Measures the built site against its budgets: `npm run bench:page`. Fails if one is missed.

import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { ROOT } from "../../scripts/system.js";
import { manyFunctions } from "./inputs.js";
import { openSite } from "./site.js";

const [VISITS, EDITS] = [5, 21];

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

function compressedKilobytes(compress) {
  const folder = join(ROOT, "www/dist");
  // The one-file page is a download of its own.
  const names = readdirSync(folder, { recursive: true }).filter((name) => name !== "lowerdeck.html");
  const files = names.map((name) => join(folder, name)).filter((file) => statSync(file).isFile());
  return files.reduce((sum, file) => sum + compress(readFileSync(file)).length, 0) / 1000;
}

/** Runs in the page, before its own code. */
function instrument() {
  window.longestTask = 0;
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) window.longestTask = Math.max(window.longestTask, duration);
  }).observe({ type: "longtask" });
  for (const type of ["keydown", "change"]) addEventListener(type, (event) => (window.actedAt = event.timeStamp), true);
  // Gives the time at which the frame that first has the text has been drawn.
  window.whenShown = (text) =>
    new Promise((resolve) => {
      const poll = () =>
        document.querySelector("[role=tabpanel]")?.textContent.includes(text)
          ? setTimeout(() => resolve(performance.now()))
          : requestAnimationFrame(poll);
      requestAnimationFrame(poll);
    });
  window.opened = window.whenShown("retq");
}

/** From the user's action to the text being on screen. */
async function time(page, text, act) {
  await page.evaluate((text) => void (window.shown = window.whenShown(text)), text);
  await act();
  return page.evaluate(async () => (await window.shown) - window.actedAt);
}

/** Each edit changes a constant in a function of 200 lines, and waits for its new value in the assembly. */
async function edit(page, user) {
  await time(page, "1000", () => user.open(manyFunctions(1, 200)));
  await user.sourceLine("%v0, 1000").click();
  await page.keyboard.press("End");
  const times = [];
  for (let turn = 1; turn <= EDITS; turn++) {
    await page.keyboard.press("Shift+ArrowLeft");
    await page.waitForTimeout(150);
    const digit = String(1 + (turn % 2));
    times.push(await time(page, `100${digit}`, () => page.keyboard.press(digit)));
  }
  return median(times);
}

async function measure(site, largeFile) {
  const rounds = [];
  for (let visit = 0; visit < VISITS; visit++) {
    const { page, user } = await site.visit({ prepare: (page) => page.addInitScript(instrument) });
    const opening = await page.evaluate(() => window.opened);
    await page.evaluate(() => (window.longestTask = 0));
    const large = await time(page, "7777", () => page.locator("input[type=file]").setInputFiles(largeFile));
    // The whole module is checked, and the draft saved, after the first function shows.
    await page.waitForTimeout(2000);
    const task = await page.evaluate(() => window.longestTask);
    rounds.push({ opening, large, task, edit: await edit(page, user) });
    await page.close();
  }
  return (name) => median(rounds.map((round) => round[name]));
}

// Handing the page a buffer would have it decode one, and that would count as a task of its own.
const folder = mkdtempSync(join(tmpdir(), "lowerdeck-"));
const largeFile = join(folder, "large.ll");
writeFileSync(largeFile, manyFunctions(1000, 50).replace("%v0, 1000", "%v0, 7777"));
const site = await openSite();
const figure = await measure(site, largeFile).finally(() => {
  rmSync(folder, { recursive: true });
  return site.close();
});
const rows = [
  ["The whole site, with Brotli", compressedKilobytes(brotliCompressSync), 1500, "kB"],
  ["The whole site, with gzip", compressedKilobytes((bytes) => gzipSync(bytes, { level: 9 })), undefined, "kB"],
  ["From opening to a compiled example", figure("opening"), 1000, "ms"],
  ["From a key to its result, in a function of 200 lines", figure("edit"), 100, "ms"],
  ["From opening 50,000 lines to the first function", figure("large"), 2000, "ms"],
  ["The longest main-thread task meanwhile (0 if under 50 ms)", figure("task"), 100, "ms"],
];
console.log("| What | Measured | Budget |\n|---|---|---|");
for (const [what, measured, budget, unit] of rows) {
  console.log(`| ${what} | ${Math.round(measured)} ${unit} | ${budget ? `${budget} ${unit}` : ""} |`);
}
console.log(`\nLoad average ${loadavg()[0].toFixed(1)} on ${availableParallelism()} cores.`);
process.exitCode = rows.every(([, measured, budget = Infinity]) => measured <= budget) ? 0 : 1;
