// The entry point for browsers, workers and bundlers. Nothing that it reaches may import from Node.

import { download } from "./download.js";
import { setLoader } from "./instance.js";

setLoader({
  // Bundlers recognise this very expression, and copy the file.
  load: (url) => download(url ?? new URL("../pkg/lowerdeck_bg.wasm", import.meta.url)),
  loadNow() {
    throw new Error("lowerdeck is not loaded yet: call `await initialize()` first");
  },
});

export * from "./api.js";
