// @vitest-environment node

import { expect, test, vi } from "vitest";
import { replacePyodideFetch } from "../../src/patches/pyodide_fetch";
import { LOADER_SOURCE } from "../support/pyodide_source";

test.each([
  ["pyodide.asm.wasm", "wasm"],
  ["python_stdlib.zip", "stdlib"],
])("Pyodide requests %s, and receives the part %s", async (fileName, partName) => {
  expect(LOADER_SOURCE.includes(fileName)).toBe(true);
  vi.stubGlobal("self", {});
  replacePyodideFetch(async (name) => new TextEncoder().encode(name));
  const response = await self.fetch(new URL(fileName, "file:///runtime/"));
  expect(await response.text()).toBe(partName);
  expect(response.headers.get("Content-Type")).toBe("application/wasm");
});
