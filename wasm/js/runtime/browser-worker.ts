// The thread that runs programs in a browser, one after another.

import { execute, type Call } from "./execute.js";
import type { Job } from "./protocol.js";

const { promising } = WebAssembly as { promising?: (entry: CallableFunction) => CallableFunction };

/** In Chromium, a call through JSPI gets a stack of its own that is twice the size of a worker's. */
const onOwnStack: Call | undefined =
  promising && navigator.userAgent.includes("Chrome/") ? (entry, args) => promising(entry)(...args) : undefined;

// The frames of the C library must not crowd out the program's.
Object.assign(Error, { stackTraceLimit: 64 });

self.onmessage = ({ data }: MessageEvent<Job>) =>
  execute(data, (report) => self.postMessage(report), { call: onOwnStack }).catch(reportError);
