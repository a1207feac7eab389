/** The private interface of Vega's SVG renderer, and the means by which other patches subclass it. */

import type * as Vega from "vega";
import type { Mark, MarkItem } from "../charts/scenegraph";

/** A mark, with the flags by which the renderer tracks changes. */
export interface RenderedMark extends Mark {
  /** The ID of the last render pass that had to draw the mark. */
  dirty?: number;
  /** If set, the renderer redraws the whole mark, and does not update the elements of its changed items. */
  zdirty?: boolean;
}

interface SvgRenderer {
  _defs: { clipping: object; gradient: object };
  /** Writes `_defs` to the SVG's <defs> element. */
  defs(): void;
  /** Records that an item has changed. */
  dirty(item: MarkItem): void;
  isDirty(mark: RenderedMark): boolean;
  /** Draws a mark into `parent`, and returns the mark's <g> element. */
  mark(parent: Element, mark: RenderedMark, ...rest: unknown[]): Element;
}

type SvgRendererClass = new () => SvgRenderer;

/** Replaces the renderer of all later SVG views with a subclass of it. `view.toSVG()` is not affected. */
export function extendSvgRenderer(
  vega: typeof Vega,
  createSubclass: (base: SvgRendererClass) => SvgRendererClass,
): void {
  const svgModule: { renderer: SvgRendererClass } = Reflect.apply(vega.renderModule, vega, ["svg"]);
  svgModule.renderer = createSubclass(svgModule.renderer);
}

/** Calls `render` while `mark` has a substitute type or items. The rest of Vega sees only the originals. */
export function renderWithSubstitutes(
  mark: Mark,
  substitutes: { marktype?: string; items: object[] },
  render: () => Element,
): Element {
  const { marktype, items } = mark;
  Object.assign(mark, substitutes);
  const element = render();
  Object.assign(mark, { marktype, items });
  return element;
}
