// What the headers that a program was compiled with have settled, and the library must agree with.

import type { Program } from "../program.js";

export type Family = "linux" | "macos" | "wasi" | "windows";

interface Constants {
  wcharBytes: 2 | 4;
  clocksPerSecond: number;
  /** `LC_ALL` and `LC_CTYPE`. */
  characterCategories: number[];
}

/** What a program was compiled for. */
export type Platform = Pick<Program, "triple" | "dialect" | "longBytes">;

export interface System extends Constants {
  family: Family;
  pointerBytes: 4 | 8;
  longBytes: number;
  timeBytes: 4 | 8;
  /** The library sees x86's 80-bit format as the 128-bit one; see `Process.storeQuad`. */
  longDoubleBytes: 8 | 16;
  /** Whether an invalid operation, such as 0 / 0, gives a NaN with its sign set. */
  makesNegativeNaNs: boolean;
  /** As Arm's C++ ABI has it, and those that took it over. */
  destructorsReturnThis: boolean;
  /** `FP_ILOGB0` and `FP_ILOGBNAN`. */
  ilogbOf: { zero: number; nan: number };
}

export const INT_MAX = 2 ** 31 - 1;
const INT_MIN = -(2 ** 31);

const CONSTANTS: Record<Family, Constants> = {
  linux: { wcharBytes: 4, clocksPerSecond: 1e6, characterCategories: [6, 0] },
  macos: { wcharBytes: 4, clocksPerSecond: 1e6, characterCategories: [0, 2] },
  wasi: { wcharBytes: 4, clocksPerSecond: 1e9, characterCategories: [6, 0] },
  windows: { wcharBytes: 2, clocksPerSecond: 1e3, characterCategories: [0, 2] },
};

export const isWindows = (triple: string) => /-(windows|mingw|win32)/.test(triple);
export const isApple = (triple: string) => /-(apple|darwin|macos)/.test(triple);

function familyOf({ triple, dialect }: Platform): Family {
  if (isWindows(triple)) return "windows";
  if (isApple(triple)) return "macos";
  const isWasm = triple === "" ? dialect === "wasm" : triple.startsWith("wasm");
  return isWasm ? "wasi" : "linux";
}

function ilogbOf(family: Family, isX86: boolean): System["ilogbOf"] {
  if (family === "windows") return { zero: INT_MIN, nan: INT_MAX };
  return family === "linux" && !isX86 ? { zero: -INT_MAX, nan: INT_MAX } : { zero: INT_MIN, nan: INT_MIN };
}

export function systemOf(program: Platform): System {
  const { triple, dialect, longBytes } = program;
  const family = familyOf(program);
  const pointerBytes = dialect === "wasm" ? 4 : 8;
  const isX86 = /^(x86|amd64|i\d86)/.test(triple);
  const isRiscV = triple.startsWith("riscv");
  const hasQuads = family === "wasi" || isRiscV || dialect === "systemv" || dialect === "aapcs64";
  const hasShortTime = pointerBytes === 4 && triple.includes("linux-gnu") && !isRiscV;
  return {
    ...CONSTANTS[family],
    family,
    pointerBytes,
    longBytes,
    timeBytes: hasShortTime ? 4 : 8,
    longDoubleBytes: hasQuads ? 16 : 8,
    makesNegativeNaNs: isX86,
    destructorsReturnThis: family === "wasi" || /^(arm|thumb)/.test(triple),
    ilogbOf: ilogbOf(family, isX86),
  };
}

/** The length modifiers of `printf` and `scanf`, as part of a pattern. */
export function modifiersOf({ family }: System): string {
  return family === "windows" ? "I64|I32|hh|ll|[hlLjztIw]?" : "hh|ll|[hlLqjzt]?";
}

const FIXED_SIZES: Record<string, number> = { hh: 1, h: 2, "": 4, I32: 4, ll: 8, L: 8, q: 8, j: 8, I64: 8 };

/** The size of the integer that a length modifier stands for. */
export function integerBytes(system: System, modifier: string): number {
  return modifier === "l" ? system.longBytes : (FIXED_SIZES[modifier] ?? system.pointerBytes);
}
