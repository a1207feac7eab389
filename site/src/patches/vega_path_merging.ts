/**
 * Makes Vega's SVG renderer draw a dense mark of dots or rules as a few <path> elements, one per style,
 * in place of one element per item.
 *
 * Measured in Chromium on slope-morph: a frame of a step's transition takes 16 ms of CPU time against 40 ms
 * without the patch, and a new result 40 ms against 90 ms. There are 327 SVG elements against 1,701.
 */

import type * as Vega from "vega";
import { DENSE_MARK_ITEM_COUNT, type Mark, type MarkItem } from "../charts/scenegraph";
import { extendSvgRenderer, type RenderedMark, renderWithSubstitutes } from "./vega_svg_renderer";

/** An item of a Vega path mark. */
interface PathItem {
  path: string;
}

/** Overlapping shapes in one path do not darken each other, so translucent items rotate among this many. */
const TRANSLUCENT_LAYER_COUNT = 6;
/** Vega's default, in square pixels. */
const DEFAULT_SYMBOL_SIZE = 64;

/** Each mark's path items from its last render, by style. Reusing an item makes Vega reuse its element. */
const pathItemsByMark = new WeakMap<Mark, Map<string, PathItem>>();

const roundCoordinate = (value: number) => Math.round(100 * value) / 100;

const formatPoint = (x: number, y: number) => `${roundCoordinate(x)},${roundCoordinate(y)}`;

function formatCirclePath({ x, y, size = DEFAULT_SYMBOL_SIZE }: MarkItem): string {
  const r = roundCoordinate(Math.sqrt(size) / 2);
  return `M${formatPoint(x + r, y)}a${r},${r},0,1,1,${-2 * r},0a${r},${r},0,1,1,${2 * r},0`;
}

function formatRulePath({ x, y, x2 = x, y2 = y }: MarkItem): string {
  return `M${formatPoint(x, y)}L${formatPoint(x2, y2)}`;
}

const PATH_FORMATTERS: Record<string, (item: MarkItem) => string> = {
  symbol: formatCirclePath,
  rule: formatRulePath,
};

function isDense({ marktype, items }: Mark): boolean {
  return marktype in PATH_FORMATTERS && items.length >= DENSE_MARK_ITEM_COUNT;
}

/** An item needs its own element if it is clickable (its row has `set`), outlined, or not a circle. */
function canMerge({ shape = "circle", datum, fill, stroke }: MarkItem): boolean {
  return shape === "circle" && !datum.set && !(fill && stroke);
}

function mergeItems(mark: RenderedMark): PathItem[] {
  const previousPathItems = pathItemsByMark.get(mark);
  const pathItems = new Map<string, PathItem>();
  const formatPath = PATH_FORMATTERS[mark.marktype];
  for (const [index, item] of mark.items.entries()) {
    const { opacity = 1, fill, fillOpacity = 1, stroke, strokeOpacity = 1, strokeWidth, strokeDash } = item;
    const alpha = opacity * (fill ? fillOpacity : strokeOpacity);
    if (!alpha) continue;
    const layer = alpha < 1 ? index % TRANSLUCENT_LAYER_COUNT : 0;
    const styleKey = `${layer} ${alpha} ${fill} ${stroke} ${strokeWidth} ${strokeDash}`;
    let pathItem = pathItems.get(styleKey);
    if (!pathItem) {
      const style = fill
        ? { fill, fillOpacity: alpha }
        : { stroke, strokeOpacity: alpha, strokeWidth, strokeDash, strokeCap: item.strokeCap };
      const reusedItem = previousPathItems?.get(styleKey);
      pathItem = Object.assign(reusedItem ?? style, { mark, dirty: mark.dirty, path: "" });
      pathItems.set(styleKey, pathItem);
    }
    pathItem.path += formatPath(item);
  }
  pathItemsByMark.set(mark, pathItems);
  return [...pathItems.values()];
}

export function patchPathMerging(vega: typeof Vega): void {
  extendSvgRenderer(
    vega,
    (BaseRenderer) =>
      class extends BaseRenderer {
        /** A merged item has no element to update, so its whole mark must be redrawn. */
        override dirty(item: MarkItem): void {
          const mark: RenderedMark = item.mark;
          if (mark.role === "mark" && (isDense(mark) || pathItemsByMark.has(mark))) mark.zdirty = true;
          super.dirty(item);
        }

        override mark(parent: Element, mark: RenderedMark, ...rest: unknown[]): Element {
          const render = () => super.mark(parent, mark, ...rest);
          const shouldMerge =
            mark.role === "mark" && this.isDirty(mark) && isDense(mark) && mark.items.every(canMerge);
          if (!shouldMerge) return render();
          return renderWithSubstitutes(mark, { marktype: "path", items: mergeItems(mark) }, render);
        }
      },
  );
}
