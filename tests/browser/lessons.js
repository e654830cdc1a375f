// The built-in lessons, in the page's order.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/system.js";

const FOLDER = join(ROOT, "www/lessons");

export const LESSONS = readdirSync(FOLDER, { recursive: true })
  .filter((file) => file.endsWith(".json"))
  .sort()
  .map((file) => JSON.parse(readFileSync(join(FOLDER, file), "utf8")));

export const panel = (page) => page.getByRole("region", { name: "Lesson" });

/** Matches a lesson's words as the page shows them. */
export const plain = (text) => new RegExp(text.replaceAll("`", "").replace(/\W/g, "\\$&"));
