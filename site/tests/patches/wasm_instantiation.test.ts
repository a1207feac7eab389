// @vitest-environment node

import { expect, test, vi } from "vitest";
import { reportInstantiationErrors } from "../../src/patches/wasm_instantiation";
import { LOADER_SOURCE } from "../support/pyodide_source";

test("Pyodide only logs a failure of instantiateStreaming", () => {
  const swallowedFailure = /WebAssembly\.instantiateStreaming\(.{0,120}catch\(\w+\)\{console\.warn\(/;
  expect(swallowedFailure.test(LOADER_SOURCE)).toBe(true);
});

test("reportInstantiationErrors reports the error, and still rejects", async () => {
  const error = new WebAssembly.CompileError();
  const onError = vi.fn();
  vi.stubGlobal("WebAssembly", { instantiateStreaming: () => Promise.reject(error) });
  reportInstantiationErrors(onError);
  await expect(WebAssembly.instantiateStreaming(new Response())).rejects.toBe(error);
  expect(onError).toHaveBeenCalledExactlyOnceWith(error);
});
