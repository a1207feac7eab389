/** Prepares a worker to run the user's code: the full library, a memory limit, and bounded standard output. */

import type { PyodideAPI } from "pyodide";
import { limitWasmMemory } from "../../patches/wasm_memory_limit";

const MAX_MEMORY_BYTES = 2 ** 30;
const MAX_OUTPUT_CHARACTERS = 10_000;
/**
 * Adds an import finder for the modules that the build pruned from the runtime, which the `library` bundle has in
 * rest.zip. A package may be split between the two, so an entry in `sys.path` would not find its submodules.
 */
const INSTALL_LIBRARY_FINDER = `
import sys
from importlib.machinery import PathFinder
class PrunedModuleFinder:
    def find_spec(name, path=None, target=None):
        return PathFinder.find_spec(name, ["/".join(["/app/src/rest.zip", *name.split(".")[:-1]])])
sys.meta_path.append(PrunedModuleFinder)`;

/** Decodes Python's standard output and error, and forwards at most `MAX_OUTPUT_CHARACTERS` for each run. */
export class OutputLimiter {
  private readonly decoder = new TextDecoder();
  private remainingCharacters = 0;

  constructor(private readonly onOutput: (text: string) => void) {}

  /** Call before each run. */
  reset(): void {
    this.remainingCharacters = MAX_OUTPUT_CHARACTERS;
  }

  /** Implements Pyodide's `Writer`. It reports all of `bytes` as written, so that Python does not retry. */
  write(bytes: Uint8Array): number {
    if (this.remainingCharacters > 0) {
      const text = this.decoder.decode(bytes, { stream: true }).slice(0, this.remainingCharacters);
      this.remainingCharacters -= text.length;
      this.onOutput(this.remainingCharacters ? text : `${text}\n… and the rest is left out.`);
    }
    return bytes.length;
  }
}

/** Call once, after the `library` bundle has been extracted. */
export function prepareForUserCode(pyodide: PyodideAPI, output: OutputLimiter): void {
  limitWasmMemory(MAX_MEMORY_BYTES);
  pyodide.runPython(INSTALL_LIBRARY_FINDER, { globals: pyodide.toPy({}) });
  // WebKit can terminate a worker only while it runs JavaScript, which Python calls often to poll this buffer.
  pyodide.setInterruptBuffer(new Uint8Array(1));
  const write = (bytes: Uint8Array) => output.write(bytes);
  pyodide.setStdout({ write });
  pyodide.setStderr({ write });
  pyodide.setStdin({ stdin: () => null });
}
