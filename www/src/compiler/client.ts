// The page's side of the worker. Only the newest request matters, so older ones are dropped or cut short.

import type { Trace } from "lowerdeck";
import type { Request } from "./worker";

/** How long outdated work may hold up a new request before its worker is replaced. */
const PATIENCE_MS = 1000;

export class Compiler {
  #worker: Worker | undefined;
  #isBusy = false;
  /** A worker that has not answered yet may still be downloading, and a new one would be no quicker. */
  #hasAnswered = false;
  #waiting: Request | undefined;
  #deadline: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly onTrace: (trace: Trace) => void) {}

  request(request: Request): void {
    this.#waiting = request;
    if (!this.#isBusy) this.#sendWaiting();
    else if (this.#hasAnswered) this.#deadline ??= setTimeout(() => this.#restart(), PATIENCE_MS);
  }

  #sendWaiting(): void {
    clearTimeout(this.#deadline);
    this.#deadline = undefined;
    this.#isBusy = this.#waiting !== undefined;
    if (this.#waiting) (this.#worker ??= this.#spawn()).postMessage(this.#waiting);
    this.#waiting = undefined;
  }

  #restart(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#sendWaiting();
  }

  #spawn(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Trace>) => {
      this.#hasAnswered = true;
      if (!this.#waiting) this.onTrace(data);
      this.#sendWaiting();
    };
    worker.onerror = ({ message }) => {
      const text = message || "the compiler could not be loaded";
      const errors = [{ id: "internal", text, location: null, notes: ["the next edit starts it again"] }];
      this.onTrace({ schema: 1, function: "", functions: [], stages: [], errors, warnings: [] });
      this.#restart();
    };
    return worker;
  }
}
