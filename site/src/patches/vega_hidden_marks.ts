/**
 * Makes Vega's SVG renderer create no elements for a mark whose items all have opacity 0, which is how a
 * scene hides the marks of its other steps. Such elements would still receive clicks and hold text.
 *
 * Measured in Chromium on step 1 of slope-morph: 203 SVG elements, against 230 without the patch. The
 * difference in CPU time per frame is within the noise.
 */

import type * as Vega from "vega";
import type { MarkItem } from "../charts/scenegraph";
import { extendSvgRenderer, type RenderedMark, renderWithSubstitutes } from "./vega_svg_renderer";

const isHidden = ({ opacity }: MarkItem) => opacity === 0;

export function patchHiddenMarks(vega: typeof Vega): void {
  extendSvgRenderer(
    vega,
    (BaseRenderer) =>
      class extends BaseRenderer {
        override dirty(item: MarkItem): void {
          const mark: RenderedMark = item.mark;
          if (mark.role === "mark" && isHidden(item)) mark.zdirty = true;
          super.dirty(item);
        }

        override mark(parent: Element, mark: RenderedMark, ...rest: unknown[]): Element {
          const render = () => super.mark(parent, mark, ...rest);
          const shouldOmit = mark.role === "mark" && this.isDirty(mark) && mark.items.every(isHidden);
          return shouldOmit ? renderWithSubstitutes(mark, { items: [] }, render) : render();
        }
      },
  );
}
