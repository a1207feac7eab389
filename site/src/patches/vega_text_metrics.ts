/**
 * Makes Vega measure text with our estimate. Its own measure uses a canvas in a browser and a crude formula
 * under Node, so a static chart and its live replacement would be laid out differently.
 */

import type * as Vega from "vega";
import type { MarkItem } from "../charts/scenegraph";
import { estimateTextWidth, getFontSize } from "../charts/text_metrics";

function measureWidth(item: MarkItem, text: unknown): number {
  return estimateTextWidth(String(text), getFontSize(item), item.fontWeight);
}

export function patchTextMetrics(vega: typeof Vega): void {
  Reflect.get(vega, "textMetrics").width = measureWidth;
}
