/**
 * Limits the growth of WebAssembly memory, by wrapping `WebAssembly.Memory.prototype.grow`.
 *
 * Reason: Pyodide's own limit is fixed when it is compiled, and a browser may kill the whole tab before it is
 * reached. Emscripten treats an exception from `grow` as a failed allocation, so Python raises `MemoryError`.
 */

const WASM_PAGE_BYTES = 2 ** 16;

/** Makes `grow` throw a `RangeError` if the memory would exceed `maxBytes`. */
export function limitWasmMemory(maxBytes: number): void {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pageCount) {
    const requestedBytes = this.buffer.byteLength + Number(pageCount) * WASM_PAGE_BYTES;
    if (requestedBytes > maxBytes)
      throw new RangeError(`${requestedBytes} bytes exceeds maxBytes=${maxBytes}`);
    return grow.call(this, pageCount);
  };
}
