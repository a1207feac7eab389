/**
 * Reports a failure of `WebAssembly.instantiateStreaming`, by wrapping it.
 *
 * Reason: if its interpreter fails to compile or instantiate, Pyodide only logs a warning, and the promise from
 * `loadPyodide` never settles. The page would wait for the start-up timeout, and could not give the cause.
 */

/** Call before `loadPyodide`. The wrapped function calls `onError`, and still rejects. */
export function reportInstantiationErrors(onError: (error: unknown) => void): void {
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...args) =>
    instantiateStreaming(...args).catch((error) => {
      onError(error);
      throw error;
    });
}
