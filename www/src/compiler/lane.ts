// The page's side of one worker. Only the newest request matters, so older ones are dropped or cut short.

import type { Message, Trace } from "lowerdeck";
import type { Output } from "./jobs";
import { loadModule } from "./module";
import { crash, type Arguments, type Job, type Reply, type Result, type Slice } from "./protocol";
import CompilerWorker from "./worker?worker&inline";

/** How long outdated work may hold up a new request before its worker is replaced. */
const PATIENCE_MS = 250;

interface Task {
  job: Job;
  args: unknown[];
  slices: Slice[];
  onResult: (result: never) => void;
  onErrors?: (errors: Message[]) => void;
}

export class Lane {
  #worker: Worker | undefined;
  #running: Task | undefined;
  #waiting: Task | undefined;
  #deadline: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly onOutput?: (output: Output[]) => void) {}

  /** Does one job in a worker of its own. Rejects with the errors. */
  static once<Name extends Job>(job: Name, args: Arguments<Name>): Promise<Result<Name>> {
    const lane = new Lane();
    return new Promise<Result<Name>>((...settle) => lane.request(job, args, ...settle)).finally(() => lane.close());
  }

  request<Name extends Job>(
    job: Name,
    args: Arguments<Name>,
    onResult: (result: Result<Name>) => void,
    onErrors?: (errors: Message[]) => void,
  ): void {
    this.#waiting = { job, args, slices: [], onResult, onErrors };
    if (!this.#running) this.#startWaiting();
    else this.#deadline ??= setTimeout(() => this.#restart(), PATIENCE_MS);
  }

  close(): void {
    this.#waiting = undefined;
    this.#restart();
  }

  #restart(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#startWaiting();
  }

  #startWaiting(): void {
    clearTimeout(this.#deadline);
    const task = this.#waiting;
    [this.#running, this.#waiting, this.#deadline] = [task, undefined, undefined];
    if (!task) return;
    const worker = (this.#worker ??= this.#spawn());
    loadModule().then(
      (wasmModule) => worker.postMessage({ wasmModule, job: task.job, args: task.args }),
      (error: unknown) => this.#receive(worker, { errors: [crash(error)] }),
    );
  }

  #spawn(): Worker {
    const worker = new CompilerWorker();
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#receive(worker, data);
    worker.onerror = ({ message }) => this.#receive(worker, { errors: [crash(message || "the compiler stopped")] });
    return worker;
  }

  #receive(worker: Worker, reply: Reply): void {
    const task = this.#running;
    if (!task || worker !== this.#worker) return;
    if ("output" in reply) return this.onOutput?.(reply.output);
    if ("slice" in reply) return void task.slices.push(reply.slice);
    const isOutdated = this.#waiting !== undefined;
    if ("errors" in reply) this.#restart();
    else this.#startWaiting();
    if (isOutdated) return;
    if ("errors" in reply) return task.onErrors?.(reply.errors);
    for (const { stage, list, items } of task.slices) {
      ((reply.result as Trace).stages[stage]?.[list] as unknown[]).push(...items);
    }
    task.onResult(reply.result as never);
  }
}
