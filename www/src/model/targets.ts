// The targets' names. A target is a processor, or a whole triple that overrides the module's system.

export const TARGETS = [
  ["x86_64", "x86-64"],
  ["aarch64", "AArch64"],
  ["armv7", "ARMv7"],
  ["riscv32", "RV32IM"],
  ["riscv64", "RV64GC"],
  ["wasm32", "wasm32"],
] as const;

export const processorOf = (target: string) => target.split("-")[0] ?? "";
export const isForLinux = (target: string) => target.split("-").includes("linux");

export function nameOf(target: string): string {
  const processor = TARGETS.find(([id]) => id === processorOf(target))?.[1];
  if (processor === undefined) return target;
  if (isForLinux(target)) return `Linux on ${processor}`;
  return target === processorOf(target) ? processor : target;
}
