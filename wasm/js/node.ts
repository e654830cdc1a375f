// The entry point for Node, where the first call loads the module by itself.

import { readFileSync } from "node:fs";
import { Worker } from "node:worker_threads";
import workerSource from "../pkg/node-worker.js";
import { download } from "./download.js";
import { setLoader } from "./instance.js";
import { setSpawn } from "./running.js";

const BUNDLED = new URL("../pkg/lowerdeck_bg.wasm", import.meta.url);

setLoader({
  load(url = BUNDLED) {
    const place = String(url);
    if (/^(https?|data|blob):/.test(place)) return download(url);
    return WebAssembly.compile(readFileSync(place.startsWith("file:") ? new URL(place) : place));
  },
  loadNow: () => new WebAssembly.Module(readFileSync(BUNDLED)),
});

setSpawn((job, onReport, onError) => {
  // The parent's flags, such as `--input-type`, are not for the worker. A larger stack allows deeper recursion.
  const settings = { eval: true, execArgv: [], resourceLimits: { stackSizeMb: 16 } };
  const worker = new Worker(workerSource, settings);
  worker.on("message", onReport).on("error", (error) => onError(error.message));
  worker.postMessage(job);
  return () => void worker.terminate();
});

export * from "./api.js";
