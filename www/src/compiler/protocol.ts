// What the page and a compiler worker say to each other.

import type { Message } from "lowerdeck";
import type { JOBS, Output } from "./jobs";

export type Job = keyof typeof JOBS;
export type Arguments<Name extends Job> = Parameters<(typeof JOBS)[Name]>;
export type Result<Name extends Job> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

export interface Request {
  wasmModule: WebAssembly.Module;
  job: Job;
  args: unknown[];
}

/** More of a long list in one of a trace's stages. Taking in a large trace whole would freeze the page. */
export interface Slice {
  stage: number;
  list: "lines" | "steps" | "blocks" | "dag";
  items: unknown[];
}

export type Reply = { output: Output[] } | { slice: Slice } | { result: unknown } | { errors: Message[] };

export function crash(reason: unknown): Message {
  const text = reason instanceof Error ? reason.message : String(reason);
  return { id: "internal", text, location: null, notes: ["your text is kept, and the next change starts afresh"] };
}
