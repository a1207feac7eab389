/** Types and queries for Vega's scene graph. It uses no DOM, so that the build can run it under Node. */

import type * as Vega from "vega";
import { type Box, type Point, type Segment, samplePolyline } from "./geometry";

/** The data row behind an item. */
export type Datum = Record<string, unknown>;

/** One item of a mark, such as a dot or a line's vertex, with the properties that we read or write. */
export interface MarkItem {
  x: number;
  y: number;
  x2?: number;
  y2?: number;
  dx?: number;
  dy?: number;
  /** The area of a symbol's bounding square, in square pixels. */
  size?: number;
  shape?: string;
  opacity?: number;
  fillOpacity?: number;
  strokeOpacity?: number;
  fill?: string;
  stroke?: string;
  strokeWidth?: number;
  strokeCap?: string;
  strokeDash?: number[];
  text?: string | string[];
  /** Ours, not Vega's: a label's text, saved while label_layout.ts blanks it. */
  savedText?: string | string[];
  align?: string;
  baseline?: string;
  angle?: number;
  fontSize?: number;
  fontWeight?: number | string;
  tooltip?: unknown;
  datum: Datum;
  bounds: Box;
  mark: Mark;
  /** The child marks of a group item. */
  items?: Mark[];
}

export interface Mark {
  name?: string;
  marktype: string;
  /** "mark" for a data mark. The parts of axes and legends have other roles. */
  role?: string;
  items: MarkItem[];
}

/** A mark with at least this many dots or rules is perceived as a texture, and not item by item. */
export const DENSE_MARK_ITEM_COUNT = 30;
/** The default for a role's `handleFraction`: the middle of the line. */
export const DEFAULT_HANDLE_FRACTION = 0.5;
/** A draggable line is sampled at the ends of this many intervals. */
export const DRAG_LINE_INTERVAL_COUNT = 100;
const VISIBLE_OPACITY_THRESHOLD = 0.05;

export const isVisible = (item: MarkItem) => (item.opacity ?? 1) > VISIBLE_OPACITY_THRESHOLD;

/** Returns the plot area, which excludes the padding. */
export const getPlotBox = (view: Vega.View): Box => ({ x1: 0, y1: 0, x2: view.width(), y2: view.height() });

/** Returns every mark that is not a group, breadth first, with the origin of its group in the plot. */
export function listMarks(view: Vega.View): { mark: Mark; origin: Point }[] {
  const { root } = view.scenegraph() as unknown as { root: Mark };
  const queue = [{ mark: root, origin: [0, 0] as Point }];
  for (const { mark, origin } of queue) {
    if (mark.marktype !== "group") continue;
    for (const group of mark.items) {
      const groupOrigin: Point = [origin[0] + (group.x ?? 0), origin[1] + (group.y ?? 0)];
      for (const child of group.items ?? []) queue.push({ mark: child, origin: groupOrigin });
    }
  }
  return queue.filter(({ mark }) => mark.marktype !== "group");
}

/** Returns one segment per item of a rule mark, or the segments between the vertices of any other mark. */
export function listSegments({ marktype, items }: Mark): Segment[] {
  if (marktype === "rule")
    return items.map(({ x, y, x2 = x, y2 = y }) => [
      [x, y],
      [x2, y2],
    ]);
  return items.slice(1).map(({ x, y }, index) => [
    [items[index].x, items[index].y],
    [x, y],
  ]);
}

/** Returns `DRAG_LINE_INTERVAL_COUNT + 1` points on the part of a line that is inside `plot`, or none. */
export function sampleDraggableLine(mark: Mark, plot: Box): Point[] {
  return samplePolyline(listSegments(mark), plot, DRAG_LINE_INTERVAL_COUNT + 1);
}
