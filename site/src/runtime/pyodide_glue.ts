/** The entry point of the runtime part `glue`: Pyodide's JavaScript as one classic script, which the worker evaluates. */

import { loadPyodide } from "pyodide";
// @ts-expect-error: Emscripten's output has no type declarations
import createPyodideModule from "pyodide/pyodide.asm.mjs";

Object.assign(globalThis, { pyodideGlue: { loadPyodide, createPyodideModule } });
