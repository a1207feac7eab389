/** Starts Pyodide from the runtime's parts, and imports the Python side of the worker. */

import type { loadPyodide, PyodideAPI } from "pyodide";
import { hideResolvedSymbols } from "../../patches/emscripten_symbol_table";
import { replacePyodideFetch } from "../../patches/pyodide_fetch";
import { reportInstantiationErrors } from "../../patches/wasm_instantiation";
import { type Bytes, extractArchive } from "./archives";
import type { RuntimeParts } from "./runtime_parts";

/** A proxy of the Python generator that performs one run. Each step computes a batch, and yields JSON. */
export interface RunGenerator extends Iterator<string> {
  /** Releases the proxy, so that Python can free the generator. */
  destroy(): void;
}

/** A proxy of the Python module that `IMPORT_SESSION` evaluates to. */
export interface PythonSession {
  /** @param requestJson A `RunRequest` without its `file`. */
  handle_request(requestJson: string, file?: ArrayBuffer): RunGenerator;
  /** Records replications that the second worker computed. */
  merge_draws(draws: string): void;
}

export interface StartedPython {
  pyodide: PyodideAPI;
  session: PythonSession;
  /** The time taken to install and import NumPy and the application, which measures the device's speed. */
  importSeconds: number;
}

/**
 * The import system cached /app/src while it was empty, so that entry is dropped.
 * `gc.freeze` exempts the imported objects from later collections.
 */
const IMPORT_SESSION = `
import gc, sys
sys.path_importer_cache.pop("/app/src", None)
from dmlexplainer.worker import session
gc.freeze()
session`;

async function loadInterpreter(parts: RuntimeParts): Promise<PyodideAPI> {
  new Function(new TextDecoder().decode(await parts.waitForPart("glue")))();
  const glue = Reflect.get(self, "pyodideGlue"); // set by ../pyodide_glue.ts
  return (glue.loadPyodide as typeof loadPyodide)({
    createPyodideModule: glue.createPyodideModule,
    indexURL: "file:///runtime/",
    lockFileContents: JSON.stringify({ info: { abi_version: "2026_0" }, packages: {} }),
    env: { PYTHONPATH: "/app/src", PYTHONDONTWRITEBYTECODE: "1", PYTHONHASHSEED: "0" },
  });
}

/** Extracts an archive that is compressed with Zstandard, which Python can decompress and browsers cannot. */
function extractZstdArchive(pyodide: PyodideAPI, compressedArchive: Bytes): void {
  const compressedProxy = pyodide.toPy(compressedArchive);
  const archiveProxy = pyodide.pyimport("compression.zstd").decompress(compressedProxy);
  extractArchive(pyodide, archiveProxy.toJs());
  compressedProxy.destroy();
  archiveProxy.destroy();
}

/**
 * Starts Python. Each stage begins as soon as the parts that it needs have arrived.
 *
 * @param onInstantiationError Called if the interpreter cannot be compiled. The returned promise then never settles.
 */
export async function startPython(
  parts: RuntimeParts,
  onInstantiationError: (error: unknown) => void,
): Promise<StartedPython> {
  replacePyodideFetch((name) => parts.waitForPart(name));
  reportInstantiationErrors(onInstantiationError);
  const pyodide = await loadInterpreter(parts);
  const [numpyArchive, appArchive] = await Promise.all([
    parts.waitForPart("numpy"),
    parts.waitForPart("app"),
  ]);
  const startTime = performance.now();
  hideResolvedSymbols(pyodide);
  extractZstdArchive(pyodide, numpyArchive);
  extractArchive(pyodide, appArchive);
  const session = pyodide.runPython(IMPORT_SESSION);
  parts.clear();
  return { pyodide, session, importSeconds: (performance.now() - startTime) / 1000 };
}
