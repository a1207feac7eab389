// @vitest-environment node

import type { PyodideAPI } from "pyodide";
import { expect, test } from "vitest";
import { hideResolvedSymbols } from "../../src/patches/emscripten_symbol_table";
import { EMSCRIPTEN_SOURCE } from "../support/pyodide_source";

test("Emscripten exports its table, and enumerates it only to find unresolved symbols", () => {
  expect(EMSCRIPTEN_SOURCE.includes('Module["GOT"]=GOT')).toBe(true);
  const enumerations = EMSCRIPTEN_SOURCE.match(/(\(| in )GOT\).{0,21}/g);
  expect(enumerations).toEqual(["(GOT)){if(entry.value==-1)"]);
});

test("hideResolvedSymbols leaves every symbol readable, and only the unresolved ones enumerable", () => {
  const GOT = { resolved: { value: 8 }, unresolved: { value: -1 } };
  hideResolvedSymbols({ _module: { GOT } } as unknown as PyodideAPI);
  expect(Object.keys(GOT)).toEqual(["unresolved"]);
  expect(GOT.resolved.value).toBe(8);
});
