// A function lowers `__stack_pointer` for its variables and raises it when it returns. An exception from an import,
// or a trap, skips the return, so the host must put the pointer back.

type Callable = (...args: unknown[]) => unknown;

/** What happens as the outermost call ends. */
interface Boundary {
  /** Gives what is thrown in place of an error. */
  settle(error: unknown): unknown;
  finish(): void;
}

/** Makes each call into the instance, by an export or through its table, give its stack back if it throws. */
export function guardExports(instance: WebAssembly.Instance, boundary: Boundary): void {
  const stackPointer = instance.exports["__stack_pointer"];
  if (!(stackPointer instanceof WebAssembly.Global)) return;
  const guards = new WeakMap<Callable, Callable>();
  let depth = 0;
  const originals = new WeakMap<Callable, Callable>();

  function guard(original: Callable, pointer: WebAssembly.Global): Callable {
    const guarded: Callable = (...args) => {
      const before: unknown = pointer.value;
      depth++;
      try {
        return original(...args);
      } catch (error) {
        pointer.value = before;
        throw depth === 1 ? boundary.settle(error) : error;
      } finally {
        if (--depth === 0) boundary.finish();
      }
    };
    guards.set(original, guarded);
    originals.set(guarded, original);
    return Object.defineProperties(guarded, { name: { value: original.name }, length: { value: original.length } });
  }
  const outward = (value: unknown) =>
    typeof value === "function" ? (guards.get(value as Callable) ?? guard(value as Callable, stackPointer)) : value;
  // A table holds only WebAssembly's own functions.
  const inward = (value: unknown) => originals.get(value as Callable) ?? value;

  const exports: Record<string, unknown> = Object.create(null);
  for (const [name, value] of Object.entries(instance.exports)) {
    exports[name] = outward(value);
    if (!(value instanceof WebAssembly.Table)) continue;
    const { get, set, grow } = WebAssembly.Table.prototype;
    value.get = (index) => outward(get.call(value, index));
    value.set = (index, entry = null) => set.call(value, index, inward(entry));
    value.grow = (count, entry = null) => grow.call(value, count, inward(entry));
  }
  Object.defineProperty(instance, "exports", { value: Object.freeze(exports) });
}
