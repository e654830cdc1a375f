// The entry point for Node, where the first call loads the module by itself.

import { readFileSync } from "node:fs";
import { download } from "./download.js";
import { setLoader } from "./instance.js";

const BUNDLED = new URL("../pkg/lowerdeck_bg.wasm", import.meta.url);

setLoader({
  load(url = BUNDLED) {
    const place = String(url);
    if (/^(https?|data|blob):/.test(place)) return download(url);
    return WebAssembly.compile(readFileSync(place.startsWith("file:") ? new URL(place) : place));
  },
  loadNow: () => new WebAssembly.Module(readFileSync(BUNDLED)),
});

export * from "./api.js";
