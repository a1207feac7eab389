/** Converts settings and readouts to the Vega signals that a scene's expressions refer to. */

import type * as Vega from "vega";
import type { Readouts } from "../runtime/result";

/** Returns the signals `r` and `t`, which map each readout's name to its value and to its text. */
export function createReadoutSignals(readouts: Readouts) {
  const entries = Object.entries(readouts);
  return {
    r: Object.fromEntries(entries.map(([name, { value }]) => [name, value])),
    t: Object.fromEntries(entries.map(([name, { text }]) => [name, text])),
  };
}

/** Returns entries for a specification's `signals`, one for each property of `initialValues`. */
export function declareSignals(initialValues: object) {
  return Object.entries(initialValues).map(([name, value]) => ({ name, value }));
}

export function setSignals(view: Vega.View, values: object): void {
  for (const [name, value] of Object.entries(values)) view.signal(name, value);
}
