// The small C library that `run` brings, under the names that the headers of glibc, macOS and WASI give its parts.

import { coerce, type Signature } from "../program.js";
import { RUNE_TYPES, ctype, fillRuneLocale } from "./ctype.js";
import { math } from "./math.js";
import type { Functions, Process } from "./process.js";
import { conversions } from "./scan.js";
import { FILES, stdio } from "./stdio.js";
import { stdlib } from "./stdlib.js";
import { string } from "./string.js";

/** Other spellings of a function. The group is its plain name. */
const SPELLINGS = [
  /^__isoc\d\d_(\w+)$/,
  /^__(\w+)_chk$/,
  /^(\w+)_unlocked$/,
  /^_IO_(\w+)$/,
  /^__small_(\w+)$/,
  /^__(exp10f?|getdelim)$/,
  // macOS's headers write out the assembler's names.
  /^_([a-z]\w*?)(?:\$\w+)*$/,
];

/** The places of the arguments that a `_chk` form adds. The others add one at the end. None is checked. */
const CHECK_ARGUMENTS: Record<string, number[]> = {
  printf: [0],
  fprintf: [1],
  asprintf: [1],
  sprintf: [1, 2],
  snprintf: [2, 3],
  fgets: [1],
  fread: [1],
};

/** These get 64-bit arguments as they are, since a `number` would lose digits. */
const EXACT = ["labs", "llabs"];

type Wasm = number | bigint;

export class Library {
  #functions: Map<string, Functions[string]>;
  #initializers: (() => void)[] = [];

  constructor(private readonly process: Process) {
    const parts = [stdio, conversions, string, ctype, math, stdlib];
    this.#functions = new Map(parts.flatMap((part) => Object.entries(part(process))));
  }

  function(name: string, { params, result }: Signature): ((...args: Wasm[]) => Wasm) | undefined {
    // On WASI, LLVM calls `iprintf`, `siprintf` and `fiprintf` where no float is printed.
    const names = [
      name,
      name.replace(/^([sf]?)iprintf$/, "$1printf"),
      ...SPELLINGS.map((form) => form.exec(name)?.[1]),
    ];
    const plain = names.find((candidate) => this.#functions.has(candidate ?? "")) ?? "";
    const implementation = this.#functions.get(plain) as ((...args: Wasm[]) => Wasm | boolean | void) | undefined;
    if (!implementation) return undefined;
    const added = name.endsWith("_chk") ? (CHECK_ARGUMENTS[plain.replace(/^v/, "")] ?? [params.length - 1]) : [];
    if (added.length === 0 && (!params.includes("I") || EXACT.includes(plain))) {
      return (...args) => coerce(implementation(...args), result);
    }
    return (...args) =>
      coerce(implementation(...args.filter((_, index) => !added.includes(index)).map(Number)), result);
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
        process.usesWasiErrors = true;
        return process.errno;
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
