// @vitest-environment node

import { gzipSync } from "node:zlib";
import type { PyodideAPI } from "pyodide";
import { expect, test, vi } from "vitest";
import { decompressBase64, extractArchive } from "../../../src/runtime/worker/archives";

test("decompressBase64 restores the bytes, and rejects a truncated copy", async () => {
  const base64 = gzipSync("contents").toString("base64");
  expect(new TextDecoder().decode(await decompressBase64(base64))).toBe("contents");
  await expect(decompressBase64(base64.slice(0, -8))).rejects.toThrow();
});

test("extractArchive writes each file under its directory", () => {
  const files: Record<string, string> = {};
  const FS = {
    mkdirTree: vi.fn(),
    writeFile(path: string, bytes: Uint8Array) {
      files[path] = new TextDecoder().decode(bytes);
    },
  };
  const archive = new TextEncoder().encode('{"/app/a.py": 2, "/app/pkg/b.py": 3}\na\nbbb');
  extractArchive({ FS } as unknown as PyodideAPI, archive);
  expect(files).toEqual({ "/app/a.py": "a\n", "/app/pkg/b.py": "bbb" });
  expect(FS.mkdirTree.mock.calls).toEqual([["/app"], ["/app/pkg"]]);
});
