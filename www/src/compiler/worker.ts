// A thread with a compiler of its own.

import { LowerdeckError, initialize, type Trace } from "lowerdeck";
import { JOBS } from "./jobs";
import { crash, type Reply, type Request } from "./protocol";

const SLICE_ITEMS = 500;

const send = (reply: Reply) => self.postMessage(reply);

function sendSlices({ stages }: Trace): void {
  stages.forEach((whole, stage) => {
    for (const list of ["lines", "steps", "blocks", "dag"] as const) {
      const items = whole[list] ?? [];
      if (items.length <= SLICE_ITEMS) continue;
      while (items.length > 0) send({ slice: { stage, list, items: items.splice(0, SLICE_ITEMS) } });
    }
  });
}

self.onmessage = async ({ data: { wasmModule, job, args } }: MessageEvent<Request>) => {
  try {
    await initialize({ wasmModule });
    const result: unknown = await Reflect.apply(JOBS[job], undefined, args);
    if (job === "trace") sendSlices(result as Trace);
    send({ result });
  } catch (error) {
    send({ errors: error instanceof LowerdeckError ? error.errors : [crash(error)] });
  }
};
