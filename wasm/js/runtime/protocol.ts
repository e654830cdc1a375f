// What `run` and its worker say to each other.

export type Argument = string | number | bigint | boolean;

export interface Job {
  module: WebAssembly.Module;
  entry: string;
  args: readonly Argument[];
  stdin: Uint8Array;
  maxMemoryBytes: number;
  maxOutputBytes: number;
}

/** Why a program could not start or go on. */
export interface Failure {
  id: string;
  text: string;
  line?: number;
  notes?: string[];
}

export type Report =
  | { kind: "started" }
  | { kind: "stdout" | "stderr"; text: string }
  | { kind: "exit"; exitCode: number; result?: number | bigint }
  | { kind: "failure"; failure: Failure };

/** The failure for imports that nobody provides. */
export function missingExternals(names: readonly string[], note: string): Failure {
  const text = `the module uses, but does not define: ${names.map((name) => `\`${name}\``).join(", ")}`;
  return { id: "missing-external", text, notes: [note] };
}
