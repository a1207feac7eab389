/**
 * Prints a script that deletes every global and member that one of the oldest supported browsers lacks.
 * A browser test injects it, to check that Pyodide and Vega need no newer feature.
 */

import { compatData, listUnsupportedBrowsers } from "./browser_support.mjs";

const isUnsupported = (featurePath) => listUnsupportedBrowsers(featurePath).length > 0;

/** Returns each unsupported feature as a pair: the name of a global object, and the name of its member. */
function listUnsupportedMembers() {
  const sections = { api: compatData.api, "javascript.builtins": compatData.javascript.builtins };
  const unsupportedMembers = [];
  for (const [sectionPath, section] of Object.entries(sections)) {
    for (const [owner, members] of Object.entries(section)) {
      if (isUnsupported(`${sectionPath}.${owner}`)) unsupportedMembers.push(["globalThis", owner]);
      for (const member of Object.keys(members))
        if (isUnsupported(`${sectionPath}.${owner}.${member}`))
          unsupportedMembers.push([owner, member.replace(/_static$/, "")]);
    }
  }
  return unsupportedMembers;
}

/** Runs in the browser, so it must refer to nothing else in this file. */
function deleteMembers(namePairs) {
  // Every owner is looked up first, because some owners are deleted too.
  const members = namePairs.map(([ownerName, member]) => [globalThis[ownerName], member]);
  for (const [owner, member] of members)
    for (const target of [owner, owner?.prototype])
      if (Object(target) === target) Reflect.deleteProperty(target, member);
}

console.log(`(${deleteMembers})(${JSON.stringify(listUnsupportedMembers())});`);
