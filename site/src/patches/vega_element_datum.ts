/**
 * Reads the private property in which Vega's SVG renderer links an element to its scene graph item. This
 * lets one DOM listener on a chart's container serve every view that is rendered into it.
 */

import type { Datum, MarkItem } from "../charts/scenegraph";

/** Returns the data row that an SVG element draws, if it draws exactly one. */
export function getElementDatum(element: EventTarget | null): Datum | undefined {
  return (element as { __data__?: MarkItem } | null)?.__data__?.datum;
}
