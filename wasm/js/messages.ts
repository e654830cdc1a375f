// Messages as text and as exceptions. Needs no compiler instance, so a page can format what its worker sent.

import type { Location, Message, Verdict } from "./types.js";

/** How much of a line is shown on each side of the caret, in characters. */
const CONTEXT = 80;

function underline({ lineText, column, length }: Location): string {
  const before = Array.from(lineText.slice(0, column - 1).slice(-2 * CONTEXT)).slice(-CONTEXT);
  const start = Math.min(column - 1, lineText.length) - before.join("").length;
  const shown = Array.from(lineText.slice(start, start + 4 * CONTEXT)).slice(0, 2 * CONTEXT);
  const ellipsis = start > 0 ? "..." : "";
  const caret = "^".padEnd(Math.min(length, CONTEXT), "~");
  return `${ellipsis}${shown.join("").replace(/\p{Cc}/gu, " ")}\n${" ".repeat(ellipsis.length + before.length)}${caret}\n`;
}

/** Formats messages as the command line prints them: `file:line:col: error: text`, the line, a caret and notes. */
export function formatMessages(messages: readonly Message[], severity: "error" | "warning" = "error"): string {
  const format = ({ text, location, notes }: Message) =>
    (location
      ? `${location.file}:${location.line}:${location.column}: ${severity}: ${text}\n${underline(location)}`
      : `lowerdeck: ${severity}: ${text}\n`) + notes.map((note) => `  note: ${note}\n`).join("");
  return messages.map(format).join("");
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
