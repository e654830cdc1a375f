// The entry point for browsers, workers and bundlers. Nothing that it reaches may import from Node.

import { useBrowser } from "./platform/browser.js";

// Bundlers recognise this very expression, and copy the file.
useBrowser(() => new URL("../pkg/lowerdeck_bg.wasm", import.meta.url));

export * from "./api.js";
export { simulate } from "./simulation/machine.js";
