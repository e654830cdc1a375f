// Downloads and compiles the compiler once, for all the workers.

import address from "lowerdeck/lowerdeck.wasm?url";

let loading: Promise<WebAssembly.Module> | undefined;

async function download(): Promise<WebAssembly.Module> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the compiler could not be loaded: status ${response.status}`);
  // Streaming insists on this type, which not every static server sends.
  return WebAssembly.compileStreaming(new Response(response.body, { headers: { "content-type": "application/wasm" } }));
}

export function loadModule(): Promise<WebAssembly.Module> {
  return (loading ??= download().catch((error: unknown) => {
    loading = undefined;
    throw error;
  }));
}
