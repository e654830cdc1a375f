// The C library that every host brings, under the names that the headers of each system give its parts.

import { coerce, type Signature } from "../program.js";
import { complex } from "./complex.js";
import { conversions } from "./conversions.js";
import { RUNE_TYPES, ctype, fillRuneLocale } from "./ctype.js";
import { Support } from "./cxx/support.js";
import type { Unwinder } from "./cxx/unwinder.js";
import { fortified } from "./fortified.js";
import { math } from "./math.js";
import { posix } from "./posix.js";
import type { Calling, Delegate, Functions, Process, Result } from "./process.js";
import { FILES, stdio } from "./stdio.js";
import { stdlib } from "./stdlib.js";
import { string } from "./string.js";
import { time } from "./time.js";
import { wide } from "./wide.js";
import { windows } from "./windows.js";

/** Other spellings of a function, and how to make its plain name from each. */
const SPELLINGS: [RegExp, string][] = [
  [/^(?:__isoc\d\d|_IO|__small|__mingw|__ms)_(\w+)$/, "$1"],
  [/^(\w+)_unlocked(_chk)?$/, "$1$2"],
  [/^__(exp10f?|getdelim|strtod|time64|difftime64)$/, "$1"],
  [/^_(ato|strto)i64$/, "$1ll"],
  [/^_strtoui64$/, "strtoull"],
  [/^(fopen|freopen|tmpfile|fseeko|ftello|fgetpos|fsetpos|open|creat|lseek|mkstemp)64$/, "$1"],
  [/^_R.*___rustc\d+_(__rust_\w+)$/, "$1"],
  [/^_abs64$/, "llabs"],
  // On WASI, LLVM calls these where no float is printed.
  [/^([sf]?)iprintf$/, "$1printf"],
  // macOS's headers write out the assembler's names, and Windows marks what is not in ISO C.
  [/^_([a-z]\w*?)(?:\$\w+)*$/, "$1"],
];

/** These get 64-bit arguments as they are, since a `number` would lose digits. */
const EXACT = ["labs", "llabs", "imaxabs", "ldiv", "lldiv", "imaxdiv"];

type Wasm = number | bigint;
export type Implementation = (...args: Wasm[]) => Result | Calling<Result>;

export class Library {
  #functions: Map<string, Implementation>;
  readonly unwinder: Unwinder;
  readonly #cxx: Support;

  constructor(private readonly process: Process) {
    this.#cxx = new Support(process);
    this.unwinder = this.#cxx.unwinder;
    const delegate: Delegate = (name, ...args) => Number(this.#functions.get(name)?.(...args));
    const parts: ((process: Process, delegate: Delegate) => Functions)[] = [
      stdio,
      conversions,
      string,
      wide,
      ctype,
      math,
      stdlib,
      time,
      posix,
      complex,
      fortified,
      () => this.#cxx.functions(),
    ];
    if (process.system.family === "windows") parts.push(windows);
    const rows = parts.flatMap((part) => Object.entries(part(process, delegate)));
    this.#functions = new Map(rows as [string, Implementation][]);
  }

  /** The function of this name, for arguments of these types. */
  find(name: string, params: string): Implementation | undefined {
    const names = [name, ...SPELLINGS.map(([form, plain]) => name.replace(form, plain))];
    const known = names.find((candidate) => this.#functions.has(candidate)) ?? "";
    const implementation = this.#functions.get(known);
    if (!implementation || !params.includes("I") || EXACT.includes(known)) return implementation;
    return (...args) => implementation(...args.map(Number));
  }

  /** The same, as an import of a wasm module. */
  function(name: string, { params, result }: Signature): ((...args: Wasm[]) => Wasm) | undefined {
    const implementation = this.find(name, params);
    if (!implementation) return undefined;
    return (...args) => {
      const outcome = implementation(...args);
      return coerce(typeof outcome === "object" ? this.process.complete(outcome) : outcome, result);
    };
  }

  /** The address of a variable. It has its value once the process has memory. */
  variable(name: string): number | undefined {
    const { process } = this;
    const [, file] = Object.entries(FILES).find(([stream]) => name === stream || name === `__${stream}p`) ?? [];
    if (file !== undefined) return process.define(8, (address) => process.storePointer(address, file));
    switch (name) {
      case "errno":
        return process.errno;
      case "signgam":
        return process.signgam;
      case "__stack_chk_guard":
      case "_CLOCK_REALTIME":
      case "_CLOCK_MONOTONIC":
      case "__dso_handle":
        return process.define(8, (address) => process.store(address, 8, 0x5c0f_fe71_d3c4_a900n));
      case "_DefaultRuneLocale":
        return process.define(RUNE_TYPES + 4 * 256, (address) => fillRuneLocale(process, address));
      default:
        return this.#cxx.variable(name);
    }
  }
}
