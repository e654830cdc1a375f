// An empty folder with the package installed in it, from a packed tarball.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { ROOT } from "../../scripts/system.js";

export const ADD = "define i32 @add(i32 %a, i32 %b) {\n  %r = add i32 %a, %b\n  ret i32 %r\n}\n";

export const folder = mkdtempSync(join(tmpdir(), "lowerdeck-"));
after(() => rmSync(folder, { recursive: true }));

export const exec = (file, args, cwd = folder) => execFileSync(file, args, { cwd, encoding: "utf8", stdio: "pipe" });
export const script = (text, ...flags) => exec(process.execPath, [...flags, "--input-type=module", "-e", text]);
export const write = (name, contents) => writeFileSync(join(folder, name), contents);

/** The fenced blocks of one language in a page of the documentation. */
export const examples = (page, language) =>
  Array.from(readFileSync(join(ROOT, page), "utf8").matchAll(/^```(\w*)\n([^]*?)^```/gm))
    .filter((match) => match[1] === language)
    .map((match) => match[2]);

exec("npm", ["pack", "--ignore-scripts", "--pack-destination", folder], ROOT);
const [tarball] = readdirSync(folder);
write("package.json", "{}");
exec("npm", ["install", "--offline", "--no-audit", "--no-fund", `./${tarball}`]);
