/** Static analysis of Vega expressions, with which the builder checks names and finds a chart's inputs. */

import type * as Vega from "vega";

type Ast = ReturnType<typeof Vega.parseExpression>;
type SyntaxNode = Ast | { type: "SpreadElement" | "Super" | "PrivateIdentifier" } | null | undefined;

/** What one expression refers to, in source order. `ExpressionReferences` in the builder mirrors this type. */
type ExpressionReferences = {
  /** Free variables. `member` is `b` in `a.b` and `a['b']`, and null if there is none or it is computed. */
  variables: { name: string; member: string | null }[];
  /** Arguments of `data()`. `column` is set for `pluck(data('t'), 'column')` and `data('t')[i].column`. */
  tables: { name: string; column: string | null }[];
  /** The literal strings that `name` can evaluate to in `'var(--' + name`. */
  colors: string[];
};

const CSS_VARIABLE_PREFIX = "var(--";

function getStringLiteral(node: SyntaxNode): string | null {
  return node?.type === "Literal" && typeof node.value === "string" ? node.value : null;
}

/** Returns the property name in `a.b` or `a['b']`, or null if it is known only at run time. */
function getMemberName({ computed, property }: Extract<Ast, { type: "MemberExpression" }>): string | null {
  return !computed && property.type === "Identifier" ? property.name : getStringLiteral(property);
}

/** Returns the arguments of `node` if it calls `functionName`, and otherwise an empty array. */
function getCallArguments(node: SyntaxNode, functionName: string): SyntaxNode[] {
  if (node?.type !== "CallExpression" || node.callee.type !== "Identifier") return [];
  return node.callee.name === functionName ? node.arguments : [];
}

/** Returns `t` if `node` is `data('t')`. */
function getTableName(node: SyntaxNode): string | null {
  return getStringLiteral(getCallArguments(node, "data")[0]);
}

/** Returns the table that `node` itself reads, with the column if `node` names one. */
function getTableReference(node: SyntaxNode): { name: string | null; column: string | null } {
  if (node?.type === "MemberExpression" && node.object.type === "MemberExpression")
    return { name: getTableName(node.object.object), column: getMemberName(node) };
  const [rows, column] = getCallArguments(node, "pluck");
  return { name: getTableName(rows ?? node), column: getStringLiteral(column) };
}

/** Lists the string literals that `node` can evaluate to. Those that it only compares are left out. */
function listResultStrings(node: SyntaxNode): string[] {
  if (node?.type === "ConditionalExpression")
    return [node.consequent, node.alternate].flatMap(listResultStrings);
  if (node?.type === "LogicalExpression") return [node.left, node.right].flatMap(listResultStrings);
  if (node?.type === "MemberExpression" && node.object.type === "ArrayExpression")
    return node.object.elements.flatMap(listResultStrings);
  const literal = getStringLiteral(node);
  return literal === null ? [] : [literal];
}

/** Lists the subexpressions of `node`. Function names, object keys and `b` in `a.b` are not expressions. */
function listOperands(node: SyntaxNode): SyntaxNode[] {
  switch (node?.type) {
    case "ArrayExpression":
      return node.elements;
    case "BinaryExpression":
    case "LogicalExpression":
      return [node.left, node.right];
    case "CallExpression":
      return node.arguments;
    case "ConditionalExpression":
      return [node.test, node.consequent, node.alternate];
    case "MemberExpression":
      return node.computed ? [node.object, node.property] : [node.object];
    case "ObjectExpression":
      return node.properties.map((property) => ("value" in property ? (property.value as Ast) : null));
    case "UnaryExpression":
      return [node.argument];
    default:
      return [];
  }
}

/** Appends the references in `node` and its descendants to `references`. */
function collectReferences(node: SyntaxNode, parent: SyntaxNode, references: ExpressionReferences): void {
  if (node?.type === "Identifier") {
    const isObjectOfMember = parent?.type === "MemberExpression" && parent.object === node;
    references.variables.push({ name: node.name, member: isObjectOfMember ? getMemberName(parent) : null });
  }
  if (node?.type === "BinaryExpression" && getStringLiteral(node.left) === CSS_VARIABLE_PREFIX)
    references.colors.push(...listResultStrings(node.right));
  const { name, column } = getTableReference(node);
  if (name !== null) references.tables.push({ name, column });
  for (const operand of listOperands(node)) collectReferences(operand, node, references);
}

/**
 * Parses `expression` with Vega's parser, and returns what it refers to.
 *
 * An expression with a syntax error has no references. Vega reports that error when it evaluates the expression.
 */
export function findExpressionReferences(vega: typeof Vega, expression: string): ExpressionReferences {
  const references: ExpressionReferences = { variables: [], tables: [], colors: [] };
  let root: Ast;
  try {
    root = vega.parseExpression(expression);
  } catch {
    return references;
  }
  collectReferences(root, null, references);
  return references;
}
