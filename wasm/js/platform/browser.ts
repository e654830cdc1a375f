// How a browser loads the compiler and starts a worker.

import workerSource from "../../pkg/browser-worker.js";
import { download } from "../download.js";
import { setLoader } from "../instance.js";
import { setSpawn } from "../threads.js";

let workerURL: string | undefined;

export function useBrowser(bundled: () => URL): void {
  setLoader({
    load: (url) => download(url ?? bundled()),
    loadNow() {
      throw new Error("lowerdeck is not loaded yet: call `await initialize()` first");
    },
  });
  setSpawn(({ onReport, onError }) => {
    workerURL ??= URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
    const worker = new Worker(workerURL);
    worker.onmessage = ({ data }) => onReport(data);
    worker.onerror = ({ message }) => onError(message || "it could not be loaded");
    return { post: (job) => worker.postMessage(job), setBusy() {}, end: () => worker.terminate() };
  });
}
