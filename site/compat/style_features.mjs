/** Finds the CSS features that a style sheet uses, as dotted paths in MDN's compatibility data. */

import { readFileSync } from "node:fs";
import { parse, walk } from "css-tree";

/** The groups under `css.types` in which MDN may list a function. */
const FUNCTION_GROUPS = ["", "color.", "image.", "gradient.", "easing-function."];

/** Returns the candidate paths, under `css`, of a syntax node within the enclosing `declaration` and `rule`. */
function listNodePaths(node, { declaration, rule }) {
  const { type, name, property, unit } = node;
  if (type === "Declaration") return [`properties.${property}`];
  if (type === "Identifier" && declaration) return [`properties.${declaration.property}.${name}`];
  if (type === "Function") return FUNCTION_GROUPS.map((group) => `types.${group}${name}`);
  if (type === "Dimension") return [`types.length.${unit}`];
  if (type === "Atrule") return [`at-rules.${name}`];
  if (type === "Feature") return [`at-rules.${node.kind}.${name}`];
  if (type === "Rule" && rule) return ["selectors.nesting"];
  return type.startsWith("Pseudo") ? [`selectors.${name}`] : [];
}

/** Returns `{ file, line, featurePath }` for each use of a feature in `file`, except inside `@supports`. */
export function findStyleFeatures(file) {
  const uses = [];
  const styleSheet = parse(readFileSync(file, "utf8"), { positions: true, parseCustomProperty: true });
  walk(styleSheet, function (node) {
    if (node.type === "Atrule" && node.name === "supports") return walk.skip;
    for (const path of listNodePaths(node, this))
      uses.push({ file, line: node.loc.start.line, featurePath: `css.${path}` });
  });
  return uses;
}
