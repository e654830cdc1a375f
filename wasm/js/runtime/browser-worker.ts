// The thread that runs one program in a browser.

import { execute } from "./execute.js";
import type { Job } from "./protocol.js";

self.onmessage = ({ data }: MessageEvent<Job>) => execute(data, (report) => self.postMessage(report));
