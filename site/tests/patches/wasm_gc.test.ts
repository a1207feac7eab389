// @vitest-environment node

import { expect, test } from "vitest";
import { disableWasmGc } from "../../src/patches/wasm_gc";
import { EMSCRIPTEN_SOURCE, LOADER_SOURCE } from "../support/pyodide_source";

const EMPTY_MODULE = Buffer.from("0061736d01000000", "hex");
/** String literals that start with WebAssembly's magic number, in base64 or in hexadecimal. */
const EMBEDDED_MODULES = [...(LOADER_SOURCE + EMSCRIPTEN_SOURCE).matchAll(/"((AGFzbQ|0061736d)[^"]*)/g)].map(
  ([, literal, prefix]) => Buffer.from(literal, prefix === "AGFzbQ" ? "base64" : "hex"),
);

disableWasmGc();

test("Pyodide embeds two modules, and disableWasmGc rejects both", async () => {
  expect(EMBEDDED_MODULES).toHaveLength(2);
  for (const bytes of EMBEDDED_MODULES) {
    expect(() => new WebAssembly.Module(bytes)).toThrow("garbage collection is disabled");
    await expect(WebAssembly.compile(bytes)).rejects.toThrow("garbage collection is disabled");
  }
});

test("disableWasmGc lets other modules compile", async () => {
  expect(new WebAssembly.Module(EMPTY_MODULE)).toBeInstanceOf(WebAssembly.Module);
  expect(await WebAssembly.compile(EMPTY_MODULE)).toBeInstanceOf(WebAssembly.Module);
});
