/** Reads the site's real Jinja templates, so that a test fails if the markup and the script disagree. */

import { readFileSync } from "node:fs";
import { resolve } from "node:path";

const MACRO_DEFINITION = /\{%-? macro .*?endmacro -?%\}/gs;
const JINJA_TAG = /\{#.*?#\}|\{%.*?%\}|\{\{.*?\}\}/gs;

/** @param path Relative to the repository's root. */
export const readRepositoryFile = (path: string) =>
  readFileSync(resolve(import.meta.dirname, "../../..", path), "utf8");

/** Returns a template's static HTML. Every Jinja tag is removed, and so is the output of macros and includes. */
export function readTemplateMarkup(fileName: string): string {
  return readRepositoryFile(`templates/${fileName}`).replace(MACRO_DEFINITION, "").replace(JINJA_TAG, "");
}
