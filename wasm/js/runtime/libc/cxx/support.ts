// What C++ needs at run time, by the Itanium ABI's names: `new` and `delete`, guards, casts and exceptions.

import { size, type Functions, type Process } from "../process.js";
import { StandardErrors } from "./errors.js";
import { Types } from "./types.js";
import { Unwinder } from "./unwinder.js";

/** How `size_t` is mangled: as `unsigned`, `unsigned long` or `unsigned long long`. */
const SIZES = ["j", "m", "y"];
const ALIGNED = "St11align_val_t";
const NO_THROW = "RKSt9nothrow_t";

export class Support {
  readonly unwinder: Unwinder;
  readonly #types: Types;
  readonly #errors: StandardErrors;

  constructor(private readonly process: Process) {
    this.#types = new Types(process);
    this.#errors = new StandardErrors(process, this.#types, (...thrown) => this.unwinder.throw(...thrown));
    this.unwinder = new Unwinder(process, this.#types, (type, object) => this.#errors.whatOf(type, object));
  }

  variable(symbol: string): number | undefined {
    if (symbol === "__longjmp_type") return this.unwinder.jumpType;
    if (symbol === "_ZSt7nothrow") return this.process.reserve(1);
    // Tells `shared_ptr` that it need not count atomically.
    if (symbol === "__libc_single_threaded") return this.#types.define(symbol, 1, () => [1]);
    return this.#types.variable(symbol) ?? this.#errors.variable(symbol);
  }

  #allocation(): Functions {
    const { heap } = this.process;
    const functions: Functions = {};
    for (const aligned of ["", ALIGNED]) {
      const attempt = (bytes: number, alignment: number) =>
        heap.allocate(size(bytes), aligned ? Math.max(16, alignment) : 16);
      const insist = (bytes: number, alignment: number) => attempt(bytes, alignment) || this.#errors.throw("bad_alloc");
      for (const start of SIZES.flatMap((letter) => [`_Znw${letter}`, `_Zna${letter}`])) {
        functions[start + aligned] = insist;
        functions[start + aligned + NO_THROW] = attempt;
      }
      for (const start of ["", ...SIZES].flatMap((letter) => [`_ZdlPv${letter}`, `_ZdaPv${letter}`])) {
        functions[start + aligned] = functions[start + aligned + NO_THROW] = (address: number) => heap.free(address);
      }
    }
    return functions;
  }

  functions(): Functions {
    const { process } = this;
    return {
      ...this.#allocation(),
      ...this.#errors.functions(),
      ...this.unwinder.functions(),
      __dynamic_cast: (object: number, known: number, wanted: number) => this.#types.cast(object, known, wanted),
      __cxa_guard_acquire: (guard: number) => process.byteAt(guard) === 0,
      __cxa_guard_release: (guard: number) => process.store(guard, 1, 1),
      __cxa_guard_abort: () => 0,
      __cxa_pure_virtual: () => process.abort("pure virtual method called\n"),
      __cxa_deleted_virtual: () => process.abort("deleted virtual method called\n"),
      _ZSt21__glibcxx_assert_failPKciS0_S0_(file: number, line: number, name: number, condition: number) {
        const [where, within, what] = [file, name, condition].map((text) => process.string(text));
        process.abort(`${where}:${line}: ${within}: Assertion '${what}' failed.\n`);
      },
    };
  }
}
