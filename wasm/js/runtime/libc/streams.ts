// Text that is being read, and the two output streams. Standard output is sent a line at a time, as to a terminal.

import type { Report } from "../protocol.js";
import { Stop } from "./process.js";

export const EOF = -1;
const BUFFER_BYTES = 4096;
const SPACE = /[ \t-\r]*/y;

/** Bytes that are being read: a file, or the string of `sscanf`. */
export class Input {
  place = 0;
  isAtEnd = false;

  constructor(public text: string) {}

  /** Takes up to `count` bytes, stopping after `delimiter`. */
  take(count: number, delimiter?: string): string {
    const found = delimiter === undefined ? -1 : this.text.indexOf(delimiter, this.place);
    const end = Math.min(this.place + count, found < 0 ? Infinity : found + 1);
    const taken = this.text.slice(this.place, end);
    this.isAtEnd ||= end > this.text.length;
    this.place += taken.length;
    return taken;
  }

  /** Takes what a sticky pattern matches within the next `limit` bytes. */
  match(pattern: RegExp, limit = Infinity): string | undefined {
    pattern.lastIndex = limit === Infinity ? this.place : 0;
    const [found] = pattern.exec(limit === Infinity ? this.text : this.text.substr(this.place, limit)) ?? [];
    this.place += found?.length ?? 0;
    this.isAtEnd ||= this.place >= this.text.length;
    return found;
  }

  skipSpace(): void {
    this.match(SPACE);
  }
}

export class Streams {
  #written = 0;
  #outputs = (["stdout", "stderr"] as const).map((kind) => ({
    kind,
    pending: "",
    decoder: new TextDecoder("utf-8", { ignoreBOM: true }),
  }));

  constructor(
    private readonly limit: number,
    private readonly report: (report: Report) => void,
  ) {}

  /** Writes to descriptor 1 or 2, and returns the length. */
  write(descriptor: number, text: string): number {
    const output = this.#outputs[descriptor - 1];
    if (!output) return EOF;
    output.pending += text.slice(0, Math.max(0, this.limit - this.#written));
    this.#written += text.length;
    if (this.#written > this.limit)
      throw new Stop({ id: "limit", text: `over the output limit of ${this.limit} bytes` });
    if (descriptor === 2 || text.includes("\n") || output.pending.length >= BUFFER_BYTES) this.flush();
    return text.length;
  }

  flush(isLast = false): void {
    for (const output of this.#outputs.filter(({ pending }) => pending || isLast)) {
      const bytes = Uint8Array.from(output.pending, (byte) => byte.charCodeAt(0));
      const text = output.decoder.decode(bytes, { stream: !isLast });
      output.pending = "";
      if (text) this.report({ kind: output.kind, text });
    }
  }

  close(): void {
    this.flush(true);
  }
}
