/**
 * Serves Pyodide's own files from memory, by replacing the worker's `fetch`.
 *
 * Reason: `loadPyodide` fetches pyodide.asm.wasm and python_stdlib.zip, and cannot be given their bytes. A worker
 * can fetch neither on a page that is opened from disk, is a single file, or is sandboxed.
 */

/** Call before `loadPyodide`. `getFile` supplies the interpreter's binary or the standard library's archive. */
export function replacePyodideFetch(
  getFile: (name: "wasm" | "stdlib") => Promise<Uint8Array<ArrayBuffer>>,
): void {
  self.fetch = async (url) => {
    const bytes = await getFile(String(url).endsWith(".wasm") ? "wasm" : "stdlib");
    // WebAssembly.instantiateStreaming requires this type, and Pyodide ignores it for the archive.
    return new Response(bytes, { headers: { "Content-Type": "application/wasm" } });
  };
}
