/**
 * Makes Vega's transforms purge removed rows from their indexes at once. By default each waits for 10,000,
 * and a page has hundreds of transforms.
 *
 * Measured under Node on step 4 of cross-fitting: the heap grows by 1.6 KB per result over the first 150,
 * against 59 KB without the patch.
 */

import type * as Vega from "vega";

export function patchCleanThreshold(vega: typeof Vega): void {
  Object.assign(vega.View.prototype, { cleanThreshold: 0 });
}
