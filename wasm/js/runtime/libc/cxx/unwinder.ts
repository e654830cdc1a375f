// What is being thrown: a C++ exception, another language's, or a `longjmp`. The engine unwinds the stack, and each
// landing pad asks here what has reached it. docs/running.md has the routines that compiled code calls.

import type { Calling, Functions, Process } from "../process.js";
import type { Types } from "./types.js";

interface Thrown {
  object: number;
  /** None for another language's. */
  type?: number;
  destructor: number;
  /** What the handler that was last chosen gets. */
  caught: number;
  /** How many handlers have it at the moment. */
  handlers: number;
}

interface Jump {
  frame: number;
  site: number;
  value: number;
}

export class Unwinder {
  /** The type that the landing pads of a function with `setjmp` catch. */
  readonly jumpType: number;
  readonly #live = new Map<number, Thrown>();
  /** Those that are on their way to a handler, and those that have one, each with the latest last. */
  readonly #flying: Thrown[] = [];
  readonly #handled: Thrown[] = [];
  #jump: Jump | undefined;

  constructor(
    private readonly process: Process,
    private readonly types: Types,
    private readonly whatOf: (type: number, object: number) => Calling<string | undefined>,
  ) {
    this.jumpType = process.reserve(1);
  }

  throw(object: number, type: number | undefined, destructor: number): never {
    const thrown = { object, type, destructor, caught: object, handlers: 0 };
    this.#live.set(object, thrown);
    return this.#launch(thrown);
  }

  #launch(thrown: Thrown): never {
    // Another language may catch its own without saying so.
    if (this.#flying.at(-1)?.type === undefined) this.#flying.pop();
    this.#flying.push(thrown);
    return this.#resume();
  }

  #resume(): never {
    this.#jump = undefined;
    return this.process.unwind();
  }

  /** Ends the program because nothing caught what was thrown, or could. */
  *terminate(): Calling<never> {
    if (this.#jump) throw new WebAssembly.RuntimeError("`longjmp` to a function that has already returned");
    const { type, object = 0 } = this.#flying.pop() ?? this.#handled.at(-1) ?? {};
    if (object === 0) return this.process.abort("terminate called without an active exception\n");
    if (type === undefined) return this.process.abort("terminate called after throwing a foreign exception\n");
    const what = yield* this.whatOf(type, object);
    const first = `terminate called after throwing an instance of '${this.types.nameOf(type)}'\n`;
    return this.process.abort(what === undefined ? first : `${first}  what():  ${what}\n`);
  }

  #catches(wanted: number): boolean {
    if (this.#jump || wanted === this.jumpType) return this.#jump !== undefined && wanted === this.jumpType;
    const thrown = this.#flying.at(-1);
    if (wanted === 0 || thrown?.type === undefined) return wanted === 0;
    const caught = this.types.convert(thrown.type, thrown.object, wanted);
    thrown.caught = caught ?? thrown.caught;
    return caught !== undefined;
  }

  #select(table: number): number {
    let place = table;
    const next = () => this.process.loadWord((place += 4) - 4) | 0;
    const isCleanup = next() !== 0;
    for (let clauses = next(); clauses > 0; clauses--) {
      const selector = next();
      const isListed = Array.from({ length: next() }, next).some((type) => this.#catches(type));
      // A negative one is a filter, which stops what it does not list.
      if (selector > 0 ? isListed : !isListed && !this.#jump) return selector;
    }
    return isCleanup && !this.#jump ? 0 : this.process.unwind();
  }

  *#endCatch(): Calling<void> {
    const thrown = this.#handled.pop();
    if (!thrown || --thrown.handlers > 0 || this.#flying.includes(thrown)) return;
    this.#live.delete(thrown.object);
    if (thrown.destructor !== 0) yield { pointer: thrown.destructor, args: [thrown.object] };
    if (thrown.type !== undefined) this.process.heap.free(thrown.object);
  }

  functions(): Functions {
    const { process } = this;
    const longjmp = (buffer: number, value: number) => {
      this.#jump = { frame: process.loadWord(buffer), site: process.loadWord(buffer + 4), value: value || 1 };
      return process.unwind();
    };
    const terminate = () => this.terminate();
    return {
      __unwind_select: (table: number) => this.#select(table),
      __unwind_exception: () => this.#flying.at(-1)?.object,
      _Unwind_RaiseException: (object: number) => this.throw(object, undefined, 0),
      _Unwind_Resume: (object: number) => {
        const place = this.#flying.findLastIndex((thrown) => thrown.object === object);
        this.#flying.length = place + 1;
        return place < 0 ? this.throw(object, undefined, 0) : this.#resume();
      },
      _Unwind_DeleteException: () => 0,

      longjmp,
      siglongjmp: longjmp,
      __longjmp_chk: longjmp,
      __longjmp_site: (frame: number) => {
        if (!this.#jump) return 0;
        return this.#jump.frame === frame ? this.#jump.site : process.unwind();
      },
      __longjmp_value: () => {
        const value = this.#jump?.value;
        this.#jump = undefined;
        return value;
      },

      __cxa_allocate_exception: (bytes: number) => process.heap.allocate(bytes),
      __cxa_free_exception: (object: number) => process.heap.free(object),
      __cxa_throw: (object: number, type: number, destructor: number) => this.throw(object, type, destructor),
      __cxa_rethrow: () => {
        const thrown = this.#handled.at(-1);
        return thrown ? this.#launch(thrown) : this.terminate();
      },
      __cxa_get_exception_ptr: (object: number) => this.#live.get(object)?.caught,
      __cxa_begin_catch: (object: number) => {
        const thrown = this.#live.get(object);
        if (!thrown) return this.terminate();
        if (this.#flying.at(-1) === thrown) this.#flying.pop();
        thrown.handlers++;
        this.#handled.push(thrown);
        return thrown.caught;
      },
      __cxa_end_catch: () => this.#endCatch(),
      __cxa_call_unexpected: terminate,
      __cxa_call_terminate: terminate,
      _ZSt9terminatev: terminate,
      _ZSt18uncaught_exceptionv: () => this.#flying.length > 0,
      _ZSt19uncaught_exceptionsv: () => this.#flying.length,
    };
  }
}
