// The thread that runs one program in Node.

import { parentPort } from "node:worker_threads";
import { execute } from "./execute.js";
import type { Job } from "./protocol.js";

parentPort?.once("message", (job: Job) => execute(job, (report) => parentPort?.postMessage(report)));
