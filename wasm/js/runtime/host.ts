// What a stand-alone module runs in: the caller's imports, and for all that they lack the C library and WASI.

import { Library } from "./libc/library.js";
import { Process, Stop } from "./libc/process.js";
import { WASI_MODULE, wasi } from "./libc/wasi.js";
import { coerce, describe, type Program, type Signature } from "./program.js";
import { missingExternals, type Report, type Surroundings } from "./protocol.js";
import type { Imports } from "./types.js";

export class Host {
  readonly program: Program;
  readonly process: Process;
  readonly #library: Library;
  readonly #system: ReturnType<typeof wasi>;

  constructor(
    private readonly module: WebAssembly.Module,
    surroundings: Surroundings,
    report: (report: Report) => void,
  ) {
    this.program = describe(module);
    this.process = new Process(surroundings, this.program, report);
    this.#library = new Library(this.process);
    this.#system = wasi(this.process, ["main", ...surroundings.args.map(String)]);
  }

  #ownFunction(module: string, name: string, signature: Signature): CallableFunction | undefined {
    if (module === "env") return this.#library.function(name, signature);
    if (module !== WASI_MODULE || !Object.hasOwn(this.#system, name)) return undefined;
    const call = this.#system[name] as (...args: unknown[]) => number | void;
    return (...args: unknown[]) => coerce(call(...args), signature.result);
  }

  /**
   * A value for each import. One that nobody has stops the program if it is called.
   * @throws {Stop} If the program needs such a one.
   */
  link(given: Imports): WebAssembly.Imports {
    const linked: WebAssembly.Imports = Object.create(null);
    const missing: string[] = [];
    for (const [index, { module, name, kind }] of WebAssembly.Module.imports(this.module).entries()) {
      const signature = kind === "function" ? this.program.functions[index] : undefined;
      const { isNeeded = true, demangled = "" } = this.program.imports[index] ?? {};
      const shown = demangled || (module === "env" ? name : `${module}.${name}`);
      const theirs = this.process.adopt(given[module]?.[name]);
      const ours = () =>
        signature
          ? this.#ownFunction(module, name, signature)
          : module === "env"
            ? this.#library.variable(name)
            : undefined;
      const stop = () => {
        throw new Stop(missingExternals([shown]));
      };
      const value = theirs ?? ours();
      if (value === undefined && isNeeded) missing.push(shown);
      (linked[module] ??= Object.create(null) as WebAssembly.ModuleImports)[name] =
        (value as WebAssembly.ImportValue | undefined) ?? (signature ? stop : 0);
    }
    if (missing.length > 0) throw new Stop(missingExternals(missing));
    return linked;
  }

  /** Stands for what a call from outside threw: itself, unless it is an exception that the program did not catch. */
  settle(error: unknown): unknown {
    if (!this.process.isUnwinding(error)) return error;
    try {
      return this.process.complete(this.#library.unwinder.terminate());
    } catch (ending) {
      return ending;
    }
  }
}
