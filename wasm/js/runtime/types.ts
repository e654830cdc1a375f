// The types that `lowerdeck/runtime` shares with the whole package. They need neither the DOM's declarations nor Node's.

/** Text, or the bytes of a file. */
export type Source = string | Uint8Array;

type Declared<Name extends string, Otherwise> = typeof globalThis extends {
  WebAssembly: Record<Name, { prototype: infer Type }>;
}
  ? Type
  : Otherwise;

/** `WebAssembly.Module`, where the project declares that. */
export type WasmModule = Declared<"Module", object>;

/** What `this` is in a function that the caller imports. An address may be the `bigint` of a 64-bit pointer. */
export interface ProgramMemory {
  /** A view that can be read and written until the function returns. */
  bytes(address: number | bigint, length: number | bigint): Uint8Array;
  /** The UTF-8 text there, up to its zero. */
  string(address: number | bigint): string;
}

/** By module and name; what IR declares is in `env`. A function, or the address of a variable. */
export type Imports = Record<
  string,
  | Record<string, ((this: ProgramMemory, ...args: never[]) => unknown) | object | number | bigint | undefined>
  | undefined
>;

/** What a program finds around it. */
export interface HostOptions {
  /** All of standard input; empty by default. */
  stdin?: Source;
  /** What the program can open, by path. */
  files?: Readonly<Record<string, Source>>;
  /** Called with output as it is written, a line at a time. */
  onStdout?: (text: string) => void;
  onStderr?: (text: string) => void;
  /** For variables and the heap, and again for files; 1 GiB by default. */
  maxMemoryBytes?: number;
  /** For both output streams together; 16 MiB by default, except for what an instance gives to a callback. */
  maxOutputBytes?: number;
}

export interface LoadOptions extends HostOptions {
  /** The command line after the program's name, as WASI gives it. */
  args?: readonly string[];
}

/** A `WebAssembly.Instance`, with what its program has written. */
export type Instance = Declared<"Instance", { readonly exports: Readonly<Record<string, unknown>> }> & {
  /** All that no callback has taken. */
  readonly stdout: string;
  readonly stderr: string;
  /** A copy of the files as they are now. */
  readonly files: Record<string, Uint8Array>;
};
