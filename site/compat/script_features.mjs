/**
 * Finds the built-in features that a TypeScript project uses, through its types.
 *
 * A feature is named by its dotted path in MDN's compatibility data. A type does not determine that path, so every
 * candidate is listed, and the caller ignores those that do not exist.
 */

import { isCallExpression, isIdentifier, isNewExpression } from "typescript/ast/is";
import { API } from "typescript/sync";

const GLOBAL_SECTIONS = ["api", "api.Window", "javascript.builtins"];

const isBuiltIn = (declaration) => /\/lib\.[\w.]+\.d\.ts$/.test(declaration?.path ?? "");

/** Returns the candidate paths of a member of one of TypeScript's built-in interfaces. */
function listMemberPaths(interfaceName, member) {
  const name = interfaceName.replace(/Constructor$|^Readonly/, "").replace("IteratorObject", "Iterator");
  const isTypedArray = /^(Ui|I)nt\d+Array$|^Float\d+Array$/.test(name);
  const builtInNames = isTypedArray ? [name, "TypedArray"] : [name];
  return [
    ...builtInNames.map((builtInName) => `javascript.builtins.${builtInName}.${member}`),
    `api.${name}.${member}`,
    `api.${name}.${member}_static`,
  ];
}

/** Returns the names of `type` and of all the types that it extends. */
function listAncestorNames(type) {
  if (!type?.getSymbol()) return [];
  return [type.getSymbol().name, ...(type.getBaseTypes() ?? []).flatMap(listAncestorNames)];
}

/** Returns the candidate paths of the built-in global or member to which `identifier` refers, if any. */
function listIdentifierPaths(checker, identifier) {
  const symbol = checker.getSymbolAtLocation(identifier);
  if (!symbol?.declarations.some(isBuiltIn)) return [];
  const declaringInterface = symbol.getParent()?.name;
  if (!declaringInterface) return GLOBAL_SECTIONS.map((section) => `${section}.${symbol.name}`);
  // MDN's data has no mixins, so the member is also sought on the receiver's own interface and its ancestors.
  const receiver = identifier.parent.expression;
  const receiverType = receiver && checker.getTypeAtLocation(receiver);
  const interfaceNames = [declaringInterface, ...listAncestorNames(receiverType?.getNonNullableType())];
  return interfaceNames.flatMap((name) => listMemberPaths(name, symbol.name));
}

/** Returns the candidate paths of a call's arguments and options, which may be newer than the function itself. */
function listArgumentPaths(checker, call) {
  const signature = checker.getResolvedSignature(call);
  if (!isBuiltIn(signature?.declaration)) return [];
  const callee = call.expression.name ?? call.expression;
  const calleePaths = listIdentifierPaths(checker, callee).map((path) =>
    isNewExpression(call) ? `${path}.${callee.text}` : path,
  );
  const parameterNames = signature.getParameters().flatMap(({ name }, index) => {
    const argument = call.arguments?.[index];
    if (!argument) return [];
    const optionNames = argument.properties?.map((option) => `${name}_${option.name?.text}`) ?? [];
    return [name, ...optionNames];
  });
  return calleePaths.flatMap((path) => parameterNames.map((name) => `${path}.${name}_parameter`));
}

function listNodePaths(checker, node) {
  if (isIdentifier(node)) return listIdentifierPaths(checker, node);
  return isCallExpression(node) || isNewExpression(node) ? listArgumentPaths(checker, node) : [];
}

/** Yields `{ file, line, featurePath }` for each use of a built-in in the project at `tsconfigPath`. */
export function* findScriptFeatures(tsconfigPath) {
  const api = new API();
  try {
    const { program, checker } = api.createSnapshot({ openProjects: [tsconfigPath] }).getProjects()[0];
    for (const file of program.getSourceFileNames().filter((name) => !name.endsWith(".d.ts"))) {
      const sourceFile = program.getSourceFile(file);
      const nodeQueue = [sourceFile];
      for (const node of nodeQueue) {
        node.forEachChild((child) => void nodeQueue.push(child));
        const line = sourceFile.text.slice(0, node.end).split("\n").length;
        for (const featurePath of listNodePaths(checker, node)) yield { file, line, featurePath };
      }
    }
  } finally {
    api.close();
  }
}
