/** Decodes the runtime's parts and bundles, and extracts their files into Python's file system. */

import type { PyodideAPI } from "pyodide";

export type Bytes = Uint8Array<ArrayBuffer>;

const NEWLINE_BYTE = 10;

function decodeBase64(base64: string): Bytes {
  const decodeNatively = Reflect.get(Uint8Array, "fromBase64"); // ten times as fast, but only in newer browsers
  if (decodeNatively) return decodeNatively(base64);
  const binaryText = atob(base64);
  const bytes = new Uint8Array(binaryText.length);
  for (let index = 0; index < binaryText.length; index++) bytes[index] = binaryText.charCodeAt(index);
  return bytes;
}

/** Decodes base64 of gzip. Rejects if the data is truncated or fails gzip's checksum. */
export async function decompressBase64(base64: string): Promise<Bytes> {
  // WebKit cannot read a Blob in a worker that came from a data: URL, so a Response supplies the stream.
  const compressed = new Response(decodeBase64(base64)).body as ReadableStream;
  const decompressed = new Response(compressed.pipeThrough(new DecompressionStream("gzip")));
  return new Uint8Array(await decompressed.arrayBuffer());
}

/**
 * Writes each file of `archive` to Python's file system.
 *
 * @param archive One line of JSON that maps each absolute path to a size in bytes, then the contents in that order.
 */
export function extractArchive({ FS }: PyodideAPI, archive: Bytes): void {
  let offset = archive.indexOf(NEWLINE_BYTE) + 1;
  const sizesByPath: Record<string, number> = JSON.parse(
    new TextDecoder().decode(archive.subarray(0, offset)),
  );
  for (const [path, size] of Object.entries(sizesByPath)) {
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, archive.subarray(offset, offset + size));
    offset += size;
  }
}
