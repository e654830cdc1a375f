// How Node loads the compiler, which the first call does by itself, and starts a worker.

import { readFileSync } from "node:fs";
import { Worker } from "node:worker_threads";
import workerSource from "../../pkg/node-worker.js";
import { download } from "../download.js";
import { setLoader } from "../instance.js";
import { setSpawn } from "../threads.js";

export function useNode(bundled: URL): void {
  setLoader({
    load(url = bundled) {
      const place = String(url);
      if (/^(https?|data|blob):/.test(place)) return download(url);
      return WebAssembly.compile(readFileSync(place.startsWith("file:") ? new URL(place) : place));
    },
    loadNow: () => new WebAssembly.Module(readFileSync(bundled)),
  });
  setSpawn(({ onReport, onError }) => {
    // The parent's flags, such as `--input-type`, are not for the worker. A larger stack allows deeper recursion.
    const worker = new Worker(workerSource, { eval: true, execArgv: [], resourceLimits: { stackSizeMb: 16 } });
    worker.on("message", onReport).on("error", (error) => onError(error.message));
    return {
      post: (job) => worker.postMessage(job),
      setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
      end: () => void worker.terminate(),
    };
  });
}
