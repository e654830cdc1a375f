// The targets' names. A target is a processor, or a whole triple that overrides the module's system.

export const TARGETS = [
  ["x86_64", "x86-64"],
  ["aarch64", "AArch64"],
  ["armv7", "ARMv7"],
  ["riscv32", "RV32IM"],
  ["riscv64", "RV64GC"],
  ["wasm32", "wasm32"],
] as const;

/** `ending` follows the processor in a triple, and `mark` is the part that tells the system. */
const SYSTEMS = [
  { name: "Linux", ending: "linux-gnu", mark: "linux", processors: ["x86_64", "aarch64"] },
  { name: "macOS", ending: "apple-macos", mark: "apple", processors: ["x86_64", "aarch64"] },
  { name: "Windows", ending: "pc-windows-msvc", mark: "windows", processors: ["x86_64"] },
];

export const processorOf = (target: string) => target.split("-")[0] ?? "";

/** Empty if the target leaves the system to the module. */
export const systemOf = (target: string) => SYSTEMS.find(({ mark }) => target.split("-").includes(mark))?.name ?? "";

/** The systems to choose from, which are none where a processor has only one. */
export const systemsFor = (processor: string) =>
  SYSTEMS.filter(({ processors }) => processors.includes(processor)).map(({ name }) => name);

/** The processor on that system, or alone if it does not run it. */
export function targetFor(processor: string, system: string): string {
  const row = SYSTEMS.find(({ name, processors }) => name === system && processors.includes(processor));
  return row ? `${processor}-${row.ending}` : processor;
}

/** Whether the lists of processors and systems can show it. */
export function isListed(target: string): boolean {
  const processor = processorOf(target);
  return (
    target === "" || (TARGETS.some(([id]) => id === processor) && target === targetFor(processor, systemOf(target)))
  );
}

export function nameOf(target: string): string {
  const processor = TARGETS.find(([id]) => id === processorOf(target))?.[1];
  if (processor === undefined) return target;
  if (systemOf(target)) return `${systemOf(target)} on ${processor}`;
  return target === processorOf(target) ? processor : target;
}
