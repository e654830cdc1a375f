// A table holds only WebAssembly's own functions. A JavaScript one becomes such by being imported and exported again.

const HEADER = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const VALUE_TYPES = { i: 0x7f, I: 0x7e };
const NAME = [1, "f".charCodeAt(0)];

/** A section with one entry. */
const section = (id: number, entry: number[]) => [id, entry.length + 1, 1, ...entry];

/** `call` takes one integer of this letter, and may give another. */
export function wasmFunction(
  call: CallableFunction,
  letter: "i" | "I",
  hasResult: boolean,
): WebAssembly.ExportValue | undefined {
  const one = [1, VALUE_TYPES[letter]];
  const types = section(1, [0x60, ...one, ...(hasResult ? one : [0])]);
  const imports = section(2, [...NAME, ...NAME, 0, 0]);
  const exports = section(7, [...NAME, 0, 0]);
  const module = new WebAssembly.Module(new Uint8Array([...HEADER, ...types, ...imports, ...exports]));
  return new WebAssembly.Instance(module, { f: { f: call } }).exports["f"];
}
