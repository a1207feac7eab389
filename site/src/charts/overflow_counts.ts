/** Hides the dots that are outside the plot, and writes at each edge how many are beyond it. */

import type * as Vega from "vega";
import { updateItem } from "../patches/vega_layout_hook";
import type { Box } from "./geometry";
import { getPlotBox, isVisible, listMarks, type MarkItem } from "./scenegraph";
import type { MarkRoles } from "./types";

/** The text mark that the builder adds for the counts. Its items are for the left, right, top and bottom. */
const COUNTS_MARK_NAME = "overflow_counts_marks";
/** Both hides a dot and identifies it as hidden by us. Vega restores the opacity when the dot next moves. */
const OVERFLOW_OPACITY = 1e-6;

// These are in pixels.
const EDGE_TOLERANCE = 0.5;
const COUNT_INSET_X = 2;
const COUNT_INSET_Y = 8;

/** Returns 0, 1, 2 or 3 for an item beyond the left, right, top or bottom edge, or -1 for one inside. */
function findCrossedEdge({ x, y }: MarkItem, plot: Box): number {
  return [
    x < -EDGE_TOLERANCE,
    x > plot.x2 + EDGE_TOLERANCE,
    y < -EDGE_TOLERANCE,
    y > plot.y2 + EDGE_TOLERANCE,
  ].indexOf(true);
}

function createCountLabel(edgeIndex: number, count: number, plot: Box): Partial<MarkItem> {
  const label = [
    { text: `← ${count}`, x: COUNT_INSET_X, y: plot.y2 / 2, align: "left" },
    { text: `${count} →`, x: plot.x2 - COUNT_INSET_X, y: plot.y2 / 2, align: "right" },
    { text: `↑ ${count}`, x: plot.x2 / 2, y: COUNT_INSET_Y, align: "center" },
    { text: `↓ ${count}`, x: plot.x2 / 2, y: plot.y2 - COUNT_INSET_Y, align: "center" },
  ][edgeIndex];
  return count ? label : { ...label, text: "" };
}

/** Applies to the marks whose role has `countsOverflow`. Call it after Vega's layout and before rendering. */
export function updateOverflowCounts(view: Vega.View, roles: MarkRoles): void {
  const marks = listMarks(view).map(({ mark }) => mark);
  const plot = getPlotBox(view);
  const dots = marks.flatMap((mark) => (roles[mark.name ?? ""]?.countsOverflow ? mark.items : []));
  const counts = [0, 0, 0, 0];
  for (const dot of dots) {
    const edgeIndex = findCrossedEdge(dot, plot);
    if (edgeIndex < 0 || !(isVisible(dot) || dot.opacity === OVERFLOW_OPACITY)) continue;
    counts[edgeIndex]++;
    updateItem(view, dot, { opacity: OVERFLOW_OPACITY });
  }
  const countItems = marks.find(({ name }) => name === COUNTS_MARK_NAME)?.items ?? [];
  for (const [edgeIndex, item] of countItems.entries())
    updateItem(view, item, createCountLabel(edgeIndex, counts[edgeIndex], plot));
}
