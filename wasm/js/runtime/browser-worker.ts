// The thread that runs one program in a browser.

import { execute, type Call } from "./execute.js";
import type { Job } from "./protocol.js";

const { promising } = WebAssembly as { promising?: (entry: CallableFunction) => CallableFunction };

/** In Chromium, a call through JSPI gets a stack of its own that is twice the size of a worker's. */
const onOwnStack: Call | undefined =
  promising && navigator.userAgent.includes("Chrome/") ? (entry, args) => promising(entry)(...args) : undefined;

self.onmessage = ({ data }: MessageEvent<Job>) =>
  execute(data, (report) => self.postMessage(report), onOwnStack).catch(reportError);
