/**
 * The entry point under Node, through which the Python builder runs the page's own drawing code. The builder
 * loads Vega first, and calls `runCommand` with a key of `COMMANDS`. The result goes to stdout as JSON.
 */

import type * as Vega from "vega";
import type { Readouts, Value, Values } from "../runtime/result";
import { createEvaluator } from "../scene/expression_evaluator";
import type { SceneAsset } from "../scene/types";
import { type AuthoringError, describeException } from "./authoring_errors";
import { formatCsv, listTableNames } from "./csv";
import { findExpressionReferences } from "./expression_references";
import { type ExportStyle, type FigureSnapshot, renderFigureSvg } from "./figure_svg";
import { renderStaticChart, type StaticChartRequest } from "./static_chart";

declare const vega: typeof Vega;
declare const process: { stdout: { write(text: string): void } };

type EvaluationRequest = [
  expressions: string[],
  settings: Values,
  readouts: Readouts,
  defaultReadouts: Readouts,
];

/** Returns the expressions' values, or the first error. Each is compiled alone, so that an error names it. */
async function evaluateRequest(request: EvaluationRequest): Promise<Value[] | AuthoringError> {
  const [expressions, settings, readouts, defaultReadouts] = request;
  const values = [];
  for (const expression of expressions) {
    try {
      const evaluate = createEvaluator(vega, [expression], settings, defaultReadouts);
      values.push(...(await evaluate(settings, readouts)));
    } catch (error) {
      return { ...describeException(error), sourceText: expression };
    }
  }
  return values;
}

const COMMANDS = {
  async renderStaticCharts(requests: StaticChartRequest[], palette?: string[]) {
    const outcomes = [];
    for (const request of requests) outcomes.push(await renderStaticChart(vega, request, palette));
    return outcomes;
  },
  evaluateExpressions: (requests: EvaluationRequest[]) => Promise.all(requests.map(evaluateRequest)),
  findExpressionReferences: (expressions: string[]) =>
    expressions.map((expression) => findExpressionReferences(vega, expression)),
  renderFigureSvg: (asset: SceneAsset, snapshot: FigureSnapshot, style: ExportStyle) =>
    renderFigureSvg(vega, asset, snapshot, style),
  listTableNames,
  formatCsv,
};

async function runCommand(name: keyof typeof COMMANDS, commandArguments: unknown[]): Promise<void> {
  process.stdout.write(JSON.stringify(await Reflect.apply(COMMANDS[name], undefined, commandArguments)));
}

Object.assign(globalThis, { runCommand });
