// The small C library that `run` brings, under the names that the headers of each system give its parts.

import { coerce, type Signature } from "../program.js";
import { conversions } from "./conversions.js";
import { RUNE_TYPES, ctype, fillRuneLocale } from "./ctype.js";
import { fortified } from "./fortified.js";
import { math } from "./math.js";
import type { Calling, Delegate, Functions, Process, Result } from "./process.js";
import { FILES, stdio } from "./stdio.js";
import { stdlib } from "./stdlib.js";
import { string } from "./string.js";
import { wide } from "./wide.js";
import { windows } from "./windows.js";

/** Other spellings of a function, and how to make its plain name from each. */
const SPELLINGS: [RegExp, string][] = [
  [/^(?:__isoc\d\d|_IO|__small|__mingw|__ms)_(\w+)$/, "$1"],
  [/^(\w+)_unlocked(_chk)?$/, "$1$2"],
  [/^__(exp10f?|getdelim|strtod|time64|difftime64)$/, "$1"],
  [/^_(ato|strto)i64$/, "$1ll"],
  [/^_strtoui64$/, "strtoull"],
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
  #initializers: (() => void)[] = [];

  constructor(private readonly process: Process) {
    const delegate: Delegate = (name, ...args) => Number(this.#functions.get(name)?.(...args));
    const parts: ((process: Process, delegate: Delegate) => Functions)[] = [
      stdio,
      conversions,
      string,
      wide,
      ctype,
      math,
      stdlib,
      fortified,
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

  /** The address of a variable. It has its value once `initialize` has run. */
  variable(name: string): number | undefined {
    const { process } = this;
    const define = (bytes: number, fill: (address: number) => void) => {
      const address = process.reserve(bytes);
      this.#initializers.push(() => fill(address));
      return address;
    };
    const [, file] = Object.entries(FILES).find(([stream]) => name === stream || name === `__${stream}p`) ?? [];
    if (file !== undefined) return define(8, (address) => process.storePointer(address, file));
    switch (name) {
      case "errno":
        return process.errno;
      case "signgam":
        return process.signgam;
      case "__stack_chk_guard":
      case "__dso_handle":
        return define(8, (address) => process.store(address, 8, 0x5c0f_fe71_d3c4_a900n));
      case "_DefaultRuneLocale":
        return define(RUNE_TYPES + 4 * 256, (address) => fillRuneLocale(process, address));
      default:
        return undefined;
    }
  }

  initialize(): void {
    this.#initializers.forEach((initialize) => initialize());
  }
}
