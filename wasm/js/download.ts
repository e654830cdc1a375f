/** Fetches and compiles the module. */
export async function download(url: string | URL): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load the compiler from ${String(url)}: status ${response.status}`);
  // Streaming insists on this type, which not every static server sends.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}
