// The notices of everything that the built site contains: npm packages, fonts and the crates in the compiler.

import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT, TaskError, outputOf } from "./system.js";

/** @typedef {{ name: string, version: string, license: string, folder: string }} Component */

/** @returns {Component[]} */
function packages() {
  /** @type {Record<string, { version: string, license: string, dependencies?: object }>} */
  const locked = JSON.parse(readFileSync(join(ROOT, "package-lock.json"), "utf8")).packages;
  const sources = readdirSync(join(ROOT, "www/src"), { recursive: true, encoding: "utf8" })
    .filter((file) => /\.(tsx?|css)$/.test(file))
    .map((file) => readFileSync(join(ROOT, "www/src", file), "utf8"));
  const imports = sources.join("").matchAll(/(?:from |url\()"((?:@[\w-]+\/)?[\w-]+)/g);
  const names = new Set(Array.from(imports, (match) => String(match[1])));
  // A set's iterator also visits what is added on the way.
  for (const name of names)
    Object.keys(locked[`node_modules/${name}`]?.dependencies ?? {}).forEach((next) => names.add(next));
  return [...names].flatMap((name) => {
    const entry = locked[`node_modules/${name}`];
    return entry ? [{ ...entry, name, folder: join(ROOT, "node_modules", name) }] : [];
  });
}

/** @returns {Component[]} */
function crates() {
  const target = "wasm32-unknown-unknown";
  const tree = ["tree", "-p", "lowerdeck-wasm", "-e", "normal,no-proc-macro", "--target", target, "--prefix", "none"];
  const linked = outputOf("cargo", tree).split("\n");
  const metadata = outputOf("cargo", ["metadata", "--format-version=1", "--filter-platform", target]);
  if (!metadata || !linked[0]) throw new TaskError("cargo could not list the compiler's crates");
  /** @type {{ name: string, version: string, license: string, source: string | null, manifest_path: string }[]} */
  const all = JSON.parse(metadata).packages;
  return all
    .filter(({ name, version, source }) => source && linked.some((line) => line.startsWith(`${name} v${version}`)))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

/** @param {Component} component */
function textsOf({ folder, license }) {
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  const texts = files.sort().map((file) => readFileSync(join(folder, file), "utf8").trim());
  return texts.length > 0 ? texts : [`Its package declares the licence ${license}, and includes no text.`];
}

/** Each distinct text comes once, under the names of all that use it. */
export function licenceNotices() {
  const own = { name: "lowerdeck", version: "", license: "MIT OR Apache-2.0", folder: ROOT };
  /** @type {Map<string, string[]>} */
  const users = new Map();
  for (const component of [own, ...packages(), ...crates()]) {
    const title = `${component.name} ${component.version} (${component.license})`.replace("  ", " ");
    for (const text of textsOf(component)) users.set(text, [...(users.get(text) ?? []), title]);
  }
  const rule = "=".repeat(80);
  const sections = Array.from(users, ([text, titles]) => `${rule}\n${titles.join("\n")}\n${rule}\n\n${text}\n`);
  return ["This site contains Rust's standard library (MIT OR Apache-2.0), and the following.\n", ...sections].join(
    "\n",
  );
}
