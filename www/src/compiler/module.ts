// Gets and compiles the compiler once, for all the workers.

import { unpack } from "../sharing/packing";
import { fetchCompiler, ownPart } from "../sharing/parts";

let loading: Promise<WebAssembly.Module> | undefined;

async function obtain(): Promise<WebAssembly.Module> {
  const packed = ownPart("compiler");
  const response = packed ? new Response(await unpack(packed, Infinity)) : await fetchCompiler();
  // Streaming insists on this type, which not every static server sends.
  const canStream = response.headers.get("content-type") === "application/wasm";
  return canStream ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}

export function loadModule(): Promise<WebAssembly.Module> {
  return (loading ??= obtain().catch((error: unknown) => {
    loading = undefined;
    throw error;
  }));
}
