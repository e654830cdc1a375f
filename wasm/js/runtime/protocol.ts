// What `run` and its worker say to each other.

import type { MessageId, Origin } from "../types.js";

export type Argument = string | number | bigint | boolean;

/** What a program finds around it. */
export interface Surroundings {
  args: readonly Argument[];
  stdin: Uint8Array;
  files: Record<string, Uint8Array>;
  maxMemoryBytes: number;
  maxOutputBytes: number;
}

export interface Job extends Surroundings {
  module: WebAssembly.Module;
  entry: string;
}

/** Why a program could not start or go on. */
export interface Failure {
  id: MessageId;
  text: string;
  line?: number;
  origin?: Origin;
  notes?: string[];
}

export type Report =
  | { kind: "started" }
  | { kind: "stdout" | "stderr"; text: string }
  | { kind: "exit"; exitCode: number; result?: number | bigint; files: Record<string, Uint8Array> }
  | { kind: "failure"; failure: Failure };

/** What an entry may be exported as. On wasm, clang renames a `main` that takes arguments; WASI starts at `_start`. */
export const entryNames = (entry: string): string[] =>
  entry === "main" ? ["main", "__main_argc_argv", "_start"] : [entry];

/** The failure for imports that nobody provides. */
export function missingExternals(names: readonly string[]): Failure {
  const text = `the module uses, but does not define: ${names.map((name) => `\`${name}\``).join(", ")}`;
  return { id: "missing-external", text, notes: ["define them in the input, or pass them in `imports.env`"] };
}
