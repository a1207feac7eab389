/**
 * Makes a view's `runAsync` reject when an expression throws. Vega would only log the error, and leave the
 * signal at its previous value.
 */

import type * as Vega from "vega";

export function rethrowViewErrors(view: Vega.View): void {
  Object.assign(view, {
    error(error: unknown) {
      throw error;
    },
  });
}
