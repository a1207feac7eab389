/** Looks up features in MDN's compatibility data, for the oldest browsers that package.json names. */

import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
export const compatData = require("@mdn/browser-compat-data");
/** The oldest supported version of each desktop browser, by name. */
export const { browsers } = require("../package.json");

/** A mobile browser must be as recent as its desktop counterpart. */
const oldestVersions = { ...browsers, chrome_android: browsers.chrome, safari_ios: browsers.safari };

/** Whether `version` is defined and no later than `limit`. MDN writes an upper bound as "≤18". */
const isAtOrBefore = (version, limit) =>
  Boolean(version) && version.replace("≤", "").localeCompare(limit, "en", { numeric: true }) <= 0;

/** Whether one of MDN's support statements covers `version`, under the standard name and without a flag. */
function isSupportedBy(statement, version, allowPrefix) {
  const isNonstandard = statement.flags || statement.alternative_name || (statement.prefix && !allowPrefix);
  return (
    !isNonstandard &&
    isAtOrBefore(statement.version_added, version) &&
    !isAtOrBefore(statement.version_removed, version)
  );
}

/**
 * Returns the oldest browsers that lack a feature, such as ["safari 16.4"]. It is empty for an unknown feature.
 *
 * @param {string} featurePath A dotted path in MDN's data, such as "api.Response.bytes".
 * @param {boolean} allowPrefix Whether a vendor-prefixed form counts, as it does where esbuild adds prefixes.
 */
export function listUnsupportedBrowsers(featurePath, allowPrefix = false) {
  const feature = featurePath.split(".").reduce((node, key) => node?.[key], compatData);
  const statementsByBrowser = feature?.__compat?.support ?? {};
  const isUnsupported = ([name, version]) =>
    name in statementsByBrowser &&
    ![statementsByBrowser[name]].flat().some((statement) => isSupportedBy(statement, version, allowPrefix));
  return Object.entries(oldestVersions)
    .filter(isUnsupported)
    .map(([name, version]) => `${name} ${version}`);
}
