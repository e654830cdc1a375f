// Messages as text and as exceptions.

import { call, type Reply } from "./instance.js";
import type { Message, Verdict } from "./types.js";

/** @internal */
export function render(messages: readonly Message[], severity: string, isColoured: boolean): string {
  const format = (message: Message) => {
    const reply = call<string>((exports) => exports.render(message, severity, isColoured));
    if ("Err" in reply) throw new TypeError(`this is not a message: ${reply.Err.errors[0]?.text}`);
    return reply.Ok;
  };
  return messages.map(format).join("");
}

/** Formats messages as the command line prints them: `file:line:col: error: text`, the line, a caret and notes. */
export function formatMessages(messages: readonly Message[], severity: "error" | "warning" = "error"): string {
  return render(messages, severity, false);
}

/** Why an operation failed. */
export class LowerdeckError extends Error {
  override readonly name = "LowerdeckError";
  /** At least one error. */
  readonly errors: Message[];
  /** The warnings raised before the failure. */
  readonly warnings: Message[];

  constructor({ errors, warnings }: Verdict) {
    super(formatMessages(errors).trimEnd());
    this.errors = errors;
    this.warnings = warnings;
  }
}

/** @internal */
export function unwrap<T>(reply: Reply<T>): T {
  if ("Err" in reply) throw new LowerdeckError(reply.Err);
  return reply.Ok;
}
