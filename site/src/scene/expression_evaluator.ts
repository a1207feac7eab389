/**
 * Evaluates the Vega expressions in a scene's text and in its question, both in the page and in the
 * build.
 */

import type * as Vega from "vega";
import { createReadoutSignals, declareSignals, setSignals } from "../charts/signals";
import { rethrowViewErrors } from "../patches/vega_rethrow_errors";
import type { Readouts, Value, Values } from "../runtime/result";

/** Resolves to each expression's value for one run, and rejects if any of them throws. */
export type Evaluator = (settings: Values, readouts: Readouts) => Promise<Value[]>;

/**
 * Compiles expressions in the settings, `r.name` (a readout's value), `t.name` (its text) and `usual.name`.
 *
 * @param initialSettings Has every setting that the expressions use.
 * @param defaultReadouts The readouts at the default settings, for `usual`. Only the build supplies them.
 * @throws If an expression has a syntax error or an unknown name.
 */
export function createEvaluator(
  vega: typeof Vega,
  expressions: string[],
  initialSettings: Values,
  defaultReadouts: Readouts = {},
): Evaluator {
  const usual = createReadoutSignals(defaultReadouts).r;
  const inputSignals = declareSignals({ ...initialSettings, r: {}, t: {}, usual });
  const outputSignal = { name: "expression_values", update: `[${expressions.join(",")}]` };
  const view = new vega.View(vega.parse({ signals: [...inputSignals, outputSignal] }), { renderer: "none" });
  rethrowViewErrors(view);
  return async (settings, readouts) => {
    setSignals(view, { ...settings, ...createReadoutSignals(readouts) });
    await view.runAsync();
    return view.signal(outputSignal.name);
  };
}
