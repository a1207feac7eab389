/**
 * Fails if the TypeScript or the CSS uses a feature that one of the oldest supported browsers lacks.
 *
 * Usage: node compat/check.mjs [DIRECTORY], where DIRECTORY has tsconfig.json and css/, and defaults to ".".
 */

import { readdirSync, readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { transformSync } from "esbuild";
import { browsers, listUnsupportedBrowsers } from "./browser_support.mjs";
import { findScriptFeatures } from "./script_features.mjs";
import { findStyleFeatures } from "./style_features.mjs";

/** Progressive enhancements: a browser that lacks one ignores it, and the page still works. */
const OPTIONAL_FEATURES = [
  /^css\.properties\.(text-wrap|cursor|accent-color|forced-color-adjust|break-after|font-family\.math)/,
  /^css\.at-rules\.page/,
  /^css\.selectors\.-(webkit|moz)-/,
  /\.unused_parameter$/,
];
const ESBUILD_TARGETS = Object.entries(browsers).map(([name, version]) => name + version);

/** Returns a message for each use of an unsupported feature in `directory`, with its file and line. */
function findViolations(directory) {
  const styleSheets = readdirSync(`${directory}/css`).map((name) => `${directory}/css/${name}`);
  const uses = [
    ...findScriptFeatures(`${directory}/tsconfig.json`),
    ...styleSheets.flatMap(findStyleFeatures),
  ];
  const violations = new Set();
  for (const { file, line, featurePath } of uses) {
    if (OPTIONAL_FEATURES.some((pattern) => pattern.test(featurePath))) continue;
    const unsupportedBrowsers = listUnsupportedBrowsers(
      featurePath,
      featurePath.startsWith("css.properties."),
    );
    if (unsupportedBrowsers.length)
      violations.add(
        `${relative(directory, file)}:${line}: ${featurePath} is not in ${unsupportedBrowsers.join(", ")}`,
      );
  }
  return [...violations];
}

/** The site ships Vega's own build, which is not transpiled, so its syntax must need no lowering. */
function isVegaSyntaxSupported() {
  const source = readFileSync(new URL("../node_modules/vega/build/vega.min.js", import.meta.url), "utf8");
  return transformSync(source, { target: ESBUILD_TARGETS }).code === transformSync(source).code;
}

const violations = findViolations(resolve(process.argv[2] ?? "."));
if (!isVegaSyntaxSupported()) violations.push("Vega's syntax is too new");
console.log(violations.join("\n") || `Every feature in use is supported by ${ESBUILD_TARGETS.join(", ")}.`);
process.exitCode = Number(violations.length > 0);
