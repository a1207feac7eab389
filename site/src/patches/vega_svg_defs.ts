/**
 * Makes Vega's SVG renderer rewrite <defs> only when a clip path or a gradient has changed. Vega rewrites it
 * in every frame, and the browser then restyles and repaints everything that is clipped.
 *
 * Measured in Chromium during a drag on step 3 of orthogonality: style, layout, paint and raster take 3.9 ms
 * per frame, against 5.1 ms without the patch.
 */

import type * as Vega from "vega";
import { extendSvgRenderer } from "./vega_svg_renderer";

export function patchSvgDefs(vega: typeof Vega): void {
  extendSvgRenderer(
    vega,
    (BaseRenderer) =>
      class extends BaseRenderer {
        #writtenDefsJson = "";

        override defs(): void {
          const defsJson = JSON.stringify([this._defs.clipping, this._defs.gradient]);
          if (defsJson !== this.#writtenDefsJson) super.defs();
          this.#writtenDefsJson = defsJson;
        }
      },
  );
}
