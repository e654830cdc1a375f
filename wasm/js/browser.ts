// The entry point for browsers, workers and bundlers. Nothing that it reaches may import from Node.

import workerSource from "../pkg/browser-worker.js";
import { download } from "./download.js";
import { setLoader } from "./instance.js";
import { setSpawn } from "./running.js";

setLoader({
  // Bundlers recognise this very expression, and copy the file.
  load: (url) => download(url ?? new URL("../pkg/lowerdeck_bg.wasm", import.meta.url)),
  loadNow() {
    throw new Error("lowerdeck is not loaded yet: call `await initialize()` first");
  },
});

let workerURL: string | undefined;

setSpawn((job, onReport, onError) => {
  workerURL ??= URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
  const worker = new Worker(workerURL);
  worker.onmessage = ({ data }) => onReport(data);
  worker.onerror = ({ message }) => onError(message || "it could not be loaded");
  worker.postMessage(job);
  return () => worker.terminate();
});

export * from "./api.js";
