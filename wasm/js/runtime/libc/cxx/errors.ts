// The classes of <exception> and <stdexcept> that a C++ library defines out of line, and the helpers that throw them.

import { Formatter } from "../format.js";
import type { Calling, Functions, Process } from "../process.js";
import type { Types } from "./types.js";

/** Each class, with its base. */
const BASES = {
  exception: undefined,
  bad_alloc: "exception",
  bad_array_new_length: "bad_alloc",
  bad_cast: "exception",
  bad_exception: "exception",
  bad_function_call: "exception",
  bad_typeid: "exception",
  logic_error: "exception",
  domain_error: "logic_error",
  invalid_argument: "logic_error",
  length_error: "logic_error",
  out_of_range: "logic_error",
  runtime_error: "exception",
  overflow_error: "runtime_error",
  range_error: "runtime_error",
  underflow_error: "runtime_error",
} as const;
export type ErrorClass = keyof typeof BASES;
const CLASSES = Object.keys(BASES) as ErrorClass[];

/** libstdc++'s `std::string`, whose first word points at its text. */
const STRING = "NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE";
/** The place of `what` in a vtable, after the two destructors. */
const WHAT = 2;

const mangled = (name: string) => `St${name.length}${name}`;
/** Such an object has a pointer to its message after that to its vtable. */
const hasMessage = (name: ErrorClass) => name !== "exception" && !name.startsWith("bad_");

export class StandardErrors {
  readonly #word: number;

  constructor(
    private readonly process: Process,
    private readonly types: Types,
    private readonly launch: (object: number, type: number, destructor: number) => never,
  ) {
    this.#word = process.system.pointerBytes;
  }

  #typeInfo(name: ErrorClass): number {
    const base = BASES[name];
    return this.types.typeInfo(mangled(name), base ? "si_class" : "class", () => (base ? [this.#typeInfo(base)] : []));
  }

  #members(name: ErrorClass) {
    const { process } = this;
    const shown = name === "bad_function_call" ? name : `std::${name}`;
    let ownName = 0;
    const message = (object: number) => process.loadWord(object + this.#word);
    const destroy = (object: number) => {
      if (hasMessage(name)) process.heap.free(message(object));
      return object;
    };
    return {
      destroy,
      delete: (object: number) => process.heap.free(destroy(object)),
      what: (object: number) => (hasMessage(name) ? message(object) : (ownName ||= process.newString(shown))),
    };
  }

  /** Where an object's first word points. */
  #virtuals(name: ErrorClass): number {
    const { process } = this;
    const words = () => {
      const members = this.#members(name);
      const destroy = process.pointerTo(members.destroy, process.system.destructorsReturnThis);
      return [
        0,
        this.#typeInfo(name),
        destroy,
        process.pointerTo(members.delete, false),
        process.pointerTo(members.what, true),
      ];
    };
    return this.types.define(`_ZTV${mangled(name)}`, 5, words) + 2 * this.#word;
  }

  #construct(name: ErrorClass, object: number, text: string): number {
    this.process.storePointer(object, this.#virtuals(name));
    if (hasMessage(name)) this.process.storePointer(object + this.#word, this.process.duplicate(text));
    return object;
  }

  throw(name: ErrorClass, text = ""): never {
    const object = this.#construct(name, this.process.heap.allocate(2 * this.#word), text);
    return this.launch(object, this.#typeInfo(name), this.process.loadWord(this.#virtuals(name)));
  }

  /** The message of an object, if it is a `std::exception`. */
  *whatOf(type: number, object: number): Calling<string | undefined> {
    const { process } = this;
    const base = this.types.convert(type, object, this.#typeInfo("exception"));
    if (base === undefined) return undefined;
    return process.string(
      yield { pointer: process.loadWord(process.loadWord(base) + WHAT * this.#word), args: [base] },
    );
  }

  variable(symbol: string): number | undefined {
    const name = CLASSES.find((name) => symbol.slice(4) === mangled(name));
    if (name && symbol.startsWith("_ZTI")) return this.#typeInfo(name);
    return name && symbol.startsWith("_ZTV") ? this.#virtuals(name) - 2 * this.#word : undefined;
  }

  functions(): Functions {
    const { process } = this;
    const functions: Functions = {
      __cxa_bad_cast: () => this.throw("bad_cast"),
      __cxa_bad_typeid: () => this.throw("bad_typeid"),
      __cxa_throw_bad_array_new_length: () => this.throw("bad_array_new_length"),
      _ZSt24__throw_out_of_range_fmtPKcz: (template: number, rest: number) =>
        this.throw("out_of_range", new Formatter(process).format(template, process.unnamed(rest)).text),
    };
    const textOfOther = (other: number) => process.loadWord(other + this.#word);
    const texts = {
      PKc: (text: number) => text,
      [`RK${STRING}`]: (string: number) => process.loadWord(string),
      RKS_: textOfOther,
      OS_: textOfOther,
    };
    for (const name of CLASSES) {
      const own = mangled(name);
      const members = this.#members(name);
      const helper = `_Z${mangled(`__throw_${name}`)}`;
      functions[`_ZN${own}D0Ev`] = members.delete;
      functions[`_ZN${own}D1Ev`] = functions[`_ZN${own}D2Ev`] = members.destroy;
      functions[`_ZNK${own}4whatEv`] = members.what;
      functions[`${helper}v`] = () => this.throw(name);
      functions[`${helper}PKc`] = (text: number) => this.throw(name, process.string(text));
      for (const [params, textOf] of hasMessage(name) ? Object.entries(texts) : []) {
        const construct = (object: number, source: number) =>
          this.#construct(name, object, process.string(textOf(source)));
        functions[`_ZN${own}C1E${params}`] = functions[`_ZN${own}C2E${params}`] = construct;
      }
    }
    return functions;
  }
}
