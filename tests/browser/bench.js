// Measures the built site against its budgets: `npm run bench:page`. Fails if one is missed.
// With `--cpu`, times are processor time, which still means something on a busy machine.

import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { ROOT } from "../../scripts/system.js";
import { elapsedClock, instrument, processorClock } from "./clocks.js";
import { manyFunctions } from "./inputs.js";
import { openSite } from "./site.js";

const VISITS = 5;
const EDITS = 11;
/** A new window keeps the browser itself busy for a while, whatever page it is given. */
const NEW_WINDOW_MS = 2000;
const startClock = process.argv.includes("--cpu") ? processorClock : elapsedClock;

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

function compressedKilobytes(compress) {
  const folder = join(ROOT, "www/dist");
  // The one-file page is a download of its own.
  const names = readdirSync(folder, { recursive: true }).filter((name) => name !== "lowerdeck.html");
  const files = names.map((name) => join(folder, name)).filter((file) => statSync(file).isFile());
  return files.reduce((sum, file) => sum + compress(readFileSync(file)).length, 0) / 1000;
}

/** From the user's action to the text being on screen, and the longest task until a little after. */
async function time(page, text, act, afterMs = 0) {
  const stop = await startClock(page);
  await page.evaluate((text) => window.watchFor(text), text);
  await act();
  await page.evaluate(() => window.shown);
  await page.waitForTimeout(afterMs);
  return stop();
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
    times.push((await time(page, `100${digit}`, () => page.keyboard.press(digit))).total);
  }
  return median(times);
}

async function visit(site, largeFile) {
  let stop;
  const prepare = async (page) => {
    await page.addInitScript(instrument, "retq");
    await page.waitForTimeout(NEW_WINDOW_MS);
    stop = await startClock(page);
  };
  const { page, user } = await site.visit({ prepare });
  await page.evaluate(() => window.shown);
  const opening = await stop();
  // The whole module is checked, and the draft saved, after the first function shows.
  const large = await time(page, "7777", () => page.locator("#source-file").setInputFiles(largeFile), 2000);
  const figures = { opening: opening.total, large: large.total, task: large.longestTask, edit: await edit(page, user) };
  await page.close();
  return figures;
}

// Handing the page a buffer would have it decode one, and that would count as a task of its own.
const folder = mkdtempSync(join(tmpdir(), "lowerdeck-"));
const largeFile = join(folder, "large.ll");
writeFileSync(largeFile, manyFunctions(1000, 50).replace("%v0, 1000", "%v0, 7777"));
const site = await openSite();
const visits = [];
try {
  while (visits.length < VISITS) visits.push(await visit(site, largeFile));
} finally {
  rmSync(folder, { recursive: true });
  await site.close();
}

const figure = (name) => median(visits.map((figures) => figures[name]));
const rows = [
  ["The whole site, with Brotli", compressedKilobytes(brotliCompressSync), "kB", 1500],
  ["The whole site, with gzip", compressedKilobytes((bytes) => gzipSync(bytes, { level: 9 })), "kB"],
  ["From opening to a compiled example", figure("opening"), "ms", 1000],
  ["From a key to its result, in a function of 200 lines", figure("edit"), "ms", 100],
  ["From opening 50,000 lines to the first function", figure("large"), "ms", 2000],
  ["The longest main-thread task meanwhile", figure("task"), "ms", 100],
];
console.log("| What | Measured | Budget |\n|---|---|---|");
for (const [what, measured, unit, budget] of rows) {
  console.log(`| ${what} | ${Math.round(measured)} ${unit} | ${budget ? `${budget} ${unit}` : ""} |`);
}
console.log(`\nLoad average ${loadavg()[0].toFixed(1)} on ${availableParallelism()} cores.`);
process.exitCode = rows.every(([, measured, , budget = Infinity]) => measured <= budget) ? 0 : 1;
