// @vitest-environment node

import { expect, test } from "vitest";
import { limitWasmMemory } from "../../src/patches/wasm_memory_limit";
import { EMSCRIPTEN_SOURCE } from "../support/pyodide_source";

const WASM_PAGE_BYTES = 65_536;

test("Emscripten grows its memory from JavaScript, and catches a failure", () => {
  expect(/try\{wasmMemory\.grow\(.{0,60}\}catch\(\w+\)\{\}/.test(EMSCRIPTEN_SOURCE)).toBe(true);
});

test("limitWasmMemory allows growth up to the limit, and no further", () => {
  limitWasmMemory(3 * WASM_PAGE_BYTES);
  const memory = new WebAssembly.Memory({ initial: 1 });
  memory.grow(2);
  expect(() => memory.grow(1)).toThrow(RangeError);
  expect(memory.buffer.byteLength).toBe(3 * WASM_PAGE_BYTES);
});
