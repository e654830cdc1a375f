// C++'s `type_info` objects, as the Itanium ABI lays them out (section 2.9.5), and the conversions that they allow.

import type { Process } from "../process.js";

const KINDS = [
  "class",
  "si_class",
  "vmi_class",
  "pointer",
  "pointer_to_member",
  "enum",
  "function",
  "array",
  "fundamental",
] as const;
type Kind = (typeof KINDS)[number];

const IS_VIRTUAL = 1;
const IS_PUBLIC = 2;
const IS_CONST = 1;

/** The types whose `type_info` the library defines, with their pointers. */
const FUNDAMENTAL: Record<string, string> = {
  v: "void",
  b: "bool",
  c: "char",
  a: "signed char",
  h: "unsigned char",
  w: "wchar_t",
  s: "short",
  t: "unsigned short",
  i: "int",
  j: "unsigned int",
  l: "long",
  m: "unsigned long",
  x: "long long",
  y: "unsigned long long",
  f: "float",
  d: "double",
  e: "long double",
  Dn: "std::nullptr_t",
};

/** One base of an object, or the object itself. */
interface Part {
  type: number;
  address: number;
  isPublic: boolean;
}

/** The part of this type, if there is only one and it can be reached. */
function onlyOne(parts: Part[]): number | undefined {
  const isOne = parts.every(({ address }) => address === parts[0]?.address);
  return isOne ? parts.find((part) => part.isPublic)?.address : undefined;
}

/** Spells the simple names, and leaves the others mangled. */
function spell(name: string): string {
  const [, pointer, inner = ""] = /^(PK?)(.+)/.exec(name) ?? [];
  if (pointer) return `${spell(inner)}${pointer === "PK" ? " const" : ""}*`;
  const words = /^N?St/.test(name) ? ["std"] : [];
  let rest = name.replace(/^N(.*)E$/, "$1").replace(/^St/, "");
  for (let digits; (digits = /^\d+/.exec(rest)?.[0]); rest = rest.slice(digits.length + Number(digits))) {
    words.push(rest.substr(digits.length, Number(digits)));
  }
  return rest ? (FUNDAMENTAL[name] ?? name) : words.join("::");
}

export class Types {
  readonly #word: number;
  /** By what the first word of such a `type_info` holds. */
  readonly #kinds = new Map<number, Kind>();
  readonly #defined = new Map<string, number>();

  constructor(private readonly process: Process) {
    this.#word = process.system.pointerBytes;
  }

  /** A variable of the library, made when it is first asked for. Its words are found once there is memory. */
  define(symbol: string, count: number, words: () => number[]): number {
    const { process } = this;
    const fill = (address: number) =>
      words().forEach((word, index) => process.storePointer(address + index * this.#word, word));
    const address = this.#defined.get(symbol) ?? process.define(count * this.#word, fill);
    this.#defined.set(symbol, address);
    return address;
  }

  #vtable(kind: Kind): number {
    const vtable = this.define(kind, 3, () => []);
    this.#kinds.set(vtable + 2 * this.#word, kind);
    return vtable;
  }

  typeInfo(name: string, kind: Kind, rest: () => number[] = () => []): number {
    const text = () => this.process.write(this.process.reserve(name.length + 1), `${name}\0`);
    return this.define(`_ZTI${name}`, 4, () => [this.#vtable(kind) + 2 * this.#word, text(), ...rest()]);
  }

  variable(symbol: string): number | undefined {
    const kind = KINDS.find((kind) => symbol === `_ZTVN10__cxxabiv1${kind.length + 12}__${kind}_type_infoE`);
    if (kind) return this.#vtable(kind);
    const [, pointer, name = ""] = /^_ZTI(PK?)?(\w\w?)$/.exec(symbol) ?? [];
    if (!(name in FUNDAMENTAL)) return undefined;
    const plain = () => this.typeInfo(name, "fundamental");
    return pointer
      ? this.typeInfo(pointer + name, "pointer", () => [pointer === "PK" ? IS_CONST : 0, plain()])
      : plain();
  }

  #field(type: number, index: number): number {
    return this.process.loadWord(type + index * this.#word);
  }

  #kind(type: number): Kind | undefined {
    return this.#kinds.get(this.#field(type, 0));
  }

  nameOf(type: number): string {
    return spell(this.process.string(this.#field(type, 1)).replace(/^\*/, ""));
  }

  *#parts(whole: Part): Generator<Part> {
    const { process } = this;
    const { type, address } = whole;
    yield whole;
    if (this.#kind(type) === "si_class") yield* this.#parts({ ...whole, type: this.#field(type, 2) });
    if (this.#kind(type) !== "vmi_class") return;
    const count = process.loadWord(type + 2 * this.#word + 4);
    for (let index = 0; index < count; index++) {
      const base = type + 2 * this.#word + 8 + 2 * index * this.#word;
      const flags = this.#field(base, 1) | 0;
      // The offset of a virtual base is in the object's vtable. A null pointer stays null.
      const offset = () =>
        flags & IS_VIRTUAL ? process.loadWord(process.loadWord(address) + (flags >> 8)) | 0 : flags >> 8;
      const isPublic = whole.isPublic && (flags & IS_PUBLIC) !== 0;
      yield* this.#parts({ type: this.#field(base, 0), address: address && address + offset(), isPublic });
    }
  }

  #partsOfType(type: number, address: number, wanted: number): Part[] {
    return [...this.#parts({ type, address, isPublic: true })].filter((part) => part.type === wanted);
  }

  #pointerConverts(from: number, to: number): boolean {
    const arePointers = [from, to].every((type) => this.#kind(type) === "pointer");
    return arePointers && (this.#field(from, 2) & ~this.#field(to, 2)) === 0;
  }

  /** What a handler for `wanted` gets of a thrown object: its address, or for a pointer its value. */
  convert(type: number, object: number, wanted: number): number | undefined {
    if (this.#kind(wanted) !== "pointer") return onlyOne(this.#partsOfType(type, object, wanted));
    if (this.nameOf(type) === FUNDAMENTAL["Dn"]) return 0;
    if (!this.#pointerConverts(type, wanted)) return undefined;
    const pointer = this.process.loadWord(object);
    let [from, to] = [this.#field(type, 3), this.#field(wanted, 3)];
    if (this.nameOf(to) === "void") return this.#kind(from) === "function" ? undefined : pointer;
    if (this.#kind(from) !== "pointer") return onlyOne(this.#partsOfType(from, pointer, to));
    // Further in, a qualifier can only be added below `const`.
    for (let outer = wanted; from !== to && this.#field(outer, 2) & IS_CONST && this.#pointerConverts(from, to);) {
      [outer, from, to] = [to, this.#field(from, 3), this.#field(to, 3)];
    }
    return from === to ? pointer : undefined;
  }

  /** `dynamic_cast`: down to the one object that the part belongs to, or else across. */
  cast(address: number, known: number, wanted: number): number {
    const vtable = this.process.loadWord(address);
    const whole = address + (this.#field(vtable, -2) | 0);
    const type = this.#field(vtable, -1);
    const holdsPart = (type: number, start: number) =>
      this.#partsOfType(type, start, known).some((part) => part.address === address && part.isPublic);
    const candidates = this.#partsOfType(type, whole, wanted);
    const owners = candidates.filter((part) => holdsPart(wanted, part.address));
    const below = onlyOne(owners.map((part) => ({ ...part, isPublic: true })));
    return below ?? (holdsPart(type, whole) ? onlyOne(candidates) : 0) ?? 0;
  }
}
