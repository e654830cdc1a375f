// Downloads and compiles the compiler once, for all the workers.

import address from "lowerdeck/lowerdeck.wasm?url";

let loading: Promise<WebAssembly.Module> | undefined;

async function download(): Promise<WebAssembly.Module> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the compiler could not be loaded: status ${response.status}`);
  // Streaming insists on this type, which not every static server sends.
  const canStream = response.headers.get("content-type") === "application/wasm";
  return canStream ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}

export function loadModule(): Promise<WebAssembly.Module> {
  return (loading ??= download().catch((error: unknown) => {
    loading = undefined;
    throw error;
  }));
}
