// The options that each function takes. The compiler checks their values; a name that it never reads is caught here.

import type { CompileOptions, InitializeOptions, OptimizeOptions, Options, RunOptions, TraceOptions } from "./types.js";

/** Naming the keys this way makes the type checker keep each list complete. */
const namesOf = <T>(options: Record<keyof T, true>) => Object.keys(options);

const COMMON = namesOf<Options>({
  target: true,
  features: true,
  optLevel: true,
  selector: true,
  filename: true,
  flags: true,
  language: true,
  headers: true,
  defines: true,
});

/** One object may serve all the functions that only compile. */
const COMPILING = [
  ...COMMON,
  ...namesOf<Omit<CompileOptions & OptimizeOptions & TraceOptions, keyof Options>>({
    emit: true,
    passes: true,
    function: true,
  }),
];

const RUNNING = namesOf<Omit<RunOptions, keyof Options>>({
  entry: true,
  args: true,
  stdin: true,
  onStdout: true,
  onStderr: true,
  timeoutMs: true,
  maxMemoryBytes: true,
  maxOutputBytes: true,
  signal: true,
});

const KNOWN = {
  initialize: namesOf<InitializeOptions>({ wasmURL: true, wasmModule: true }),
  verify: COMPILING,
  parse: COMPILING,
  optimize: COMPILING,
  compile: COMPILING,
  trace: COMPILING,
  instantiate: COMMON,
  run: [...COMMON, ...RUNNING],
  simulate: [...COMMON, ...RUNNING.filter((name) => name !== "timeoutMs" && name !== "signal"), "maxHistoryBytes"],
};

/** The fewest letters to add, drop or change. */
function editDistance(from: string, to: string): number {
  let above = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (const letter of from) {
    const row: number[] = [];
    for (const [index, distance] of above.entries()) {
      const changed = (above[index - 1] ?? Infinity) + (letter === to[index - 1] ? 0 : 1);
      row.push(Math.min(changed, distance + 1, (row.at(-1) ?? Infinity) + 1));
    }
    above = row;
  }
  return above.at(-1) ?? 0;
}

function adviceOn(name: string, known: string[]): string {
  const distance = (other: string) => editDistance(name.toLowerCase(), other.toLowerCase());
  const [nearest = ""] = known.toSorted((a, b) => distance(a) - distance(b));
  const isClose = distance(nearest) < nearest.length / 2;
  return isClose ? `did you mean \`${nearest}\`?` : `it takes ${known.map((other) => `\`${other}\``).join(", ")}`;
}

/**
 * @throws {TypeError} If the function has no option of one of these names.
 * @internal
 */
export function checkOptions(taker: keyof typeof KNOWN, options: object): void {
  if (typeof options !== "object" || Array.isArray(options)) {
    throw new TypeError(`the options of \`${taker}\` must be an object`);
  }
  const known = KNOWN[taker];
  const unknown = Object.keys({ ...options }).find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new TypeError(`\`${taker}\` has no option \`${unknown}\`; ${adviceOn(unknown, known)}`);
}
