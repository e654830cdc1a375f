// Installs that compile everything afresh, which takes minutes: `npm run test:installing`. Git sees only commits.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT } from "../../scripts/system.js";

const folder = mkdtempSync(join(tmpdir(), "lowerdeck-"));
after(() => rmSync(folder, { recursive: true }));
const exec = (file, args, input) => execFileSync(file, args, { cwd: folder, encoding: "utf8", stdio: "pipe", input });
const assertCompiles = (command) => assert.match(exec(join(folder, command), [], "@x = global i8 1"), /^x:/m);

test("npm installs from a git URL", () => {
  const commit = exec("git", ["-C", ROOT, "rev-parse", "HEAD"]).trim();
  writeFileSync(join(folder, "package.json"), "{}");
  exec("npm", ["install", "--no-audit", "--no-fund", `git+${pathToFileURL(ROOT)}#${commit}`]);
  assertCompiles("node_modules/.bin/lowerdeck");
  assert.equal(exec(process.execPath, ["-p", 'require("lowerdeck").parse("").schema']), "1\n");
});

test("cargo installs the native command", () => {
  exec("cargo", ["install", "--locked", "--path", join(ROOT, "core"), "--root", folder]);
  assertCompiles("bin/lowerdeck");
});
