// The workers that run programs. Starting one takes far longer than a small program, so the last is kept for a while.

import type { Job, Report } from "./runtime/protocol.js";

const IDLE_MS = 10_000;

export interface Listener {
  onReport(report: Report): void;
  onError(text: string): void;
}

/** A worker, as each platform has it. */
export interface Thread {
  post(job: Job): void;
  /** Whether it keeps the process alive. */
  setBusy(isBusy: boolean): void;
  end(): void;
}

interface Hired {
  thread: Thread;
  listener?: Listener;
  timer?: ReturnType<typeof setTimeout>;
}

let spawn: (listener: Listener) => Thread;
let idle: Hired | undefined;

export function setSpawn(chosen: typeof spawn): void {
  spawn = chosen;
}

function dismiss(hired: Hired): void {
  if (idle === hired) idle = undefined;
  hired.thread.end();
}

function hire(): Hired {
  const hired: Hired = {
    thread: spawn({
      onReport: (report) => hired.listener?.onReport(report),
      onError: (text) => (hired.listener ? hired.listener.onError(text) : dismiss(hired)),
    }),
  };
  return hired;
}

/** Starts a job. Returns how to be done with it, which ends its worker unless the program has come to its own end. */
export function startJob(job: Job, listener: Listener): (hasEnded: boolean) => void {
  const hired = idle ?? hire();
  idle = undefined;
  clearTimeout(hired.timer);
  hired.listener = listener;
  hired.thread.setBusy(true);
  hired.thread.post(job);
  return (hasEnded) => {
    hired.listener = undefined;
    if (!hasEnded || idle) return dismiss(hired);
    idle = hired;
    hired.thread.setBusy(false);
    hired.timer = setTimeout(() => dismiss(hired), IDLE_MS);
    hired.timer.unref?.();
  };
}
