// Takes the README's picture of the built site: `npm run screenshot`.

import { join } from "node:path";
import { ROOT } from "../../scripts/system.js";
import { openSite } from "./site.js";

const site = await openSite();
try {
  const { page } = await site.visit();
  await page.evaluate(() => document.fonts.ready);
  await page.screenshot({ path: join(ROOT, "docs/playground.png") });
} finally {
  await site.close();
}
