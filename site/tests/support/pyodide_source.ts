/** The JavaScript of the pinned Pyodide, in which guard tests look for the internals that a patch relies on. */

import { readRepositoryFile } from "./page_templates";

export const LOADER_SOURCE = readRepositoryFile("site/node_modules/pyodide/pyodide.mjs");
export const EMSCRIPTEN_SOURCE = readRepositoryFile("site/node_modules/pyodide/pyodide.asm.mjs");
