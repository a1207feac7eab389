/**
 * Fixes a memory leak in Vega's Relay transform, which feeds each layer of a chart. Its lookup table keeps
 * a null entry for every row that was ever removed.
 *
 * Measured under Node on step 4 of cross-fitting: the heap grows by 1.6 KB per result, against 3.9 KB
 * without the patch.
 */

import type * as Vega from "vega";

interface Relay {
  /** Derived rows, by the tuple ID of their source row. */
  value: Record<string, unknown>;
  /** `pulse.rem` holds the rows that are being removed. */
  transform(this: Relay, parameters: unknown, pulse: { rem: unknown[] }): unknown;
}

export function patchRelayLeak(vega: typeof Vega): void {
  const prototype: Relay = Reflect.get(vega.transforms.relay, "prototype");
  const originalTransform = prototype.transform;
  prototype.transform = function (parameters, pulse) {
    const outputPulse = originalTransform.call(this, parameters, pulse);
    if (pulse.rem.length)
      this.value = Object.fromEntries(Object.entries(this.value).filter(([, row]) => row));
    return outputPulse;
  };
}
