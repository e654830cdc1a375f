// From what `core/src/simulate/view.rs` writes to the public shapes.

import type { CallFrame, CodePlace, Inspection, MemoryPart, State } from "./types.js";

export interface RawState extends Pick<State, "executed" | "function" | "text" | "location"> {
  pc: string;
  stackPointer: string;
  registers: [name: string, value: string][];
  flags: [name: string, isSet: boolean][];
  frames: (Pick<CallFrame, "function" | "location"> & { base: number; returnAddress: number })[];
}

interface RawPart extends Pick<MemoryPart, "kind" | "overwritten" | "leads"> {
  address: number;
  variable: Pick<MemoryPart, "name" | "size" | "format" | "lengths">;
}

export interface RawInspection extends Pick<Inspection, "sentence" | "depth" | "earliest" | "furthest"> {
  state: RawState;
  registers: [name: string, bits: number, holds: string | null][];
  areas: RawPart[][];
  globals: RawPart[];
  code: [address: number, text: string, location: CodePlace, count: number][];
  lines: [file: string, line: number, count: number][];
}

export function stateOf(raw: RawState): State {
  return {
    ...raw,
    pc: BigInt(raw.pc),
    stackPointer: BigInt(raw.stackPointer),
    registers: Object.fromEntries(raw.registers.map(([name, value]) => [name, BigInt(value)])),
    flags: Object.fromEntries(raw.flags),
    frames: raw.frames.map((frame) => ({
      ...frame,
      base: BigInt(frame.base),
      returnAddress: BigInt(frame.returnAddress),
    })),
  };
}

const partOf = ({ address, variable, ...rest }: RawPart): MemoryPart => ({
  ...rest,
  ...variable,
  address: BigInt(address),
});

export function blockOf({ address, size }: { address: number; size: number }): MemoryPart {
  const variable = { name: "", size, format: "bytes" as const, lengths: [] };
  return partOf({ kind: "heap", address, variable, overwritten: false, leads: null });
}

export function inspectionOf({ areas, ...raw }: RawInspection): Omit<Inspection, "heap" | "stop"> {
  return {
    ...raw,
    state: stateOf(raw.state),
    registers: raw.registers.map(([name, bits, holds]) => ({ name, bits, holds })),
    frames: areas.map((parts) => parts.map(partOf)),
    globals: raw.globals.map(partOf),
    code: raw.code.map(([address, text, location, count]) => ({ address: BigInt(address), text, location, count })),
    lines: raw.lines.map(([file, line, count]) => ({ file, line, count })),
  };
}
