// The thread that runs programs in Node, one after another.

import { parentPort } from "node:worker_threads";
import { execute } from "./execute.js";
import type { Job } from "./protocol.js";

// The frames of the C library must not crowd out the program's.
Error.stackTraceLimit = 64;

parentPort?.on("message", (job: Job) => execute(job, (report) => parentPort?.postMessage(report)));
