/**
 * Stops Pyodide from using WebAssembly garbage collection, by wrapping `WebAssembly.compile` and `WebAssembly.Module`.
 *
 * Reason: the feature crashes the tab on iOS 18.0 to 18.5 (WebKit bug 293113). Pyodide uses it in two small modules,
 * and replaces each with JavaScript if it fails to compile, as it does in browsers that lack the feature.
 * This file's test fails if an upgrade of Pyodide adds a module.
 */

/** A name that each of the two modules exports. */
const GC_MODULE_EXPORTS = /JsvError_Check|trampoline_call/;
/** Both are far smaller than this. The interpreter and NumPy's modules, which may hold those names, are larger. */
const MAX_GC_MODULE_BYTES = 1000;

function throwIfGcModule(bytes: AllowSharedBufferSource): void {
  if (bytes.byteLength <= MAX_GC_MODULE_BYTES && GC_MODULE_EXPORTS.test(new TextDecoder().decode(bytes)))
    throw new WebAssembly.CompileError("WebAssembly garbage collection is disabled on this version of iOS");
}

/** Call in the worker, before Pyodide's script is evaluated. */
export function disableWasmGc(): void {
  const { compile } = WebAssembly;
  WebAssembly.compile = async (bytes) => {
    throwIfGcModule(bytes);
    return compile(bytes);
  };
  WebAssembly.Module = new Proxy(WebAssembly.Module, {
    construct(Module, [bytes]) {
      throwIfGcModule(bytes);
      return new Module(bytes);
    },
  });
}
