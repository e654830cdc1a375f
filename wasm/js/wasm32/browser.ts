// `lowerdeck/wasm32` for browsers. scripts/build-bundles.js gives it its own copy of all that it imports.

import { useBrowser } from "../platform/browser.js";

useBrowser(() => new URL("../../pkg/wasm32/lowerdeck_bg.wasm", import.meta.url));

export * from "../api.js";
