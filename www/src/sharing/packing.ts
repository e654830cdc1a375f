// Bytes as compressed text.

/** Keeps `String.fromCharCode` within the number of arguments that a call may have. */
const CHUNK = 1 << 14;

const streamOf = (bytes: Uint8Array) => new Blob([bytes as BlobPart]).stream();

/** Deflate, as base64url. */
export async function pack(bytes: Uint8Array): Promise<string> {
  const deflated = new Response(streamOf(bytes).pipeThrough(new CompressionStream("deflate")));
  const packed = new Uint8Array(await deflated.arrayBuffer());
  let binary = "";
  for (let at = 0; at < packed.length; at += CHUNK) binary += String.fromCharCode(...packed.subarray(at, at + CHUNK));
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Stops with a `RangeError` as soon as the result is over `limit` bytes. Deflate's checksum catches damage. */
export async function unpack(text: string, limit: number): Promise<Blob> {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  const reader = streamOf(packed).pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks: BlobPart[] = [];
  for (let size = 0, read = await reader.read(); !read.done; read = await reader.read()) {
    if ((size += read.value.length) > limit) throw new RangeError(`it holds more than ${limit >> 20} MiB`);
    chunks.push(read.value);
  }
  return new Blob(chunks);
}
