/** Collects the parts of a chart that a label should not cover, and computes the cost of covering them. */

import { type Box, clipSegment, createCenteredBox, type Point, type Segment, type Size } from "./geometry";
import {
  DEFAULT_HANDLE_FRACTION,
  DENSE_MARK_ITEM_COUNT,
  DRAG_LINE_INTERVAL_COUNT,
  isVisible,
  listSegments,
  type Mark,
  type MarkItem,
  sampleDraggableLine,
} from "./scenegraph";
import { estimateTextSize, getFontSize } from "./text_metrics";
import type { MarkRoles } from "./types";

export interface Obstacles {
  texts: Box[];
  /** Dots and drag handles. */
  dots: Box[];
  lines: Segment[];
}

/** On the same scale as the candidates' costs, which stay under about 30: covering text is a last resort. */
const TEXT_COLLISION_COST = 1000;
const DOT_COLLISION_COST = 14;
const LINE_COLLISION_COST = 9;
/** Boxes that are closer than this many pixels count as overlapping. */
const CLEARANCE_X = 4;
const CLEARANCE_Y = 1;
/** A label may overlap a dot by this many square pixels at no cost. */
const TOLERATED_DOT_OVERLAP = 20;
const DRAG_HANDLE_SIZE: Size = [20, 20];
const GRIDLINE_STROKE = "var(--grid)";

/** From a text's anchor to its centre, in half widths. Left-aligned text has 1. */
const ALIGN_OFFSETS: Record<string, number> = { center: 0, right: -1 };
/** From a text's anchor to the centre of its first line, in ems. */
const BASELINE_OFFSETS: Record<string, number> = { top: 0.5, middle: 0 };
const ALPHABETIC_BASELINE_OFFSET = -0.3;

function computeTextBox(item: MarkItem, [originX, originY]: Point): Box {
  if (item.angle) return item.bounds;
  const [width, height] = estimateTextSize(item);
  const fontSize = getFontSize(item);
  const alignOffset = ALIGN_OFFSETS[item.align ?? ""] ?? 1;
  const baselineOffset = BASELINE_OFFSETS[item.baseline ?? ""] ?? ALPHABETIC_BASELINE_OFFSET;
  const x = originX + item.x + (width / 2) * alignOffset;
  const y = originY + item.y + (height - fontSize) / 2 + fontSize * baselineOffset;
  return createCenteredBox([x, y], [width, height]);
}

function computeOverlapArea(first: Box, second: Box): number {
  const width = Math.min(first.x2, second.x2) - Math.max(first.x1, second.x1) + CLEARANCE_X;
  const height = Math.min(first.y2, second.y2) - Math.max(first.y1, second.y1) + CLEARANCE_Y;
  return Math.max(0, width) * Math.max(0, height);
}

/**
 * Returns the visible text, dots, drag handles and lines, other than labels and their leader lines.
 * A label may cover gridlines, and dense marks of dots or rules.
 *
 * @param marks Each mark with the origin of its group.
 */
export function collectObstacles(
  marks: { mark: Mark; origin: Point }[],
  roles: MarkRoles,
  plot: Box,
): Obstacles {
  const obstacles: Obstacles = { texts: [], dots: [], lines: [] };
  for (const { mark, origin } of marks) {
    const { marktype } = mark;
    const role = roles[mark.name ?? ""] ?? {};
    if (role.placement || role.isLeader) continue;
    const items = mark.items.filter(isVisible);
    if (marktype === "text")
      obstacles.texts.push(...items.filter(({ text }) => text).map((item) => computeTextBox(item, origin)));
    if (role.dragSettings && items.length && marktype !== "symbol") {
      const handleIndex = DRAG_LINE_INTERVAL_COUNT * (role.handleFraction ?? DEFAULT_HANDLE_FRACTION);
      const handleCenter = sampleDraggableLine(mark, plot)[Math.trunc(handleIndex)];
      if (handleCenter) obstacles.dots.push(createCenteredBox(handleCenter, DRAG_HANDLE_SIZE));
    }
    if (mark.role !== "mark" || items[0]?.stroke === GRIDLINE_STROKE) continue;
    const isSparse = items.length < DENSE_MARK_ITEM_COUNT;
    if (marktype === "symbol" && isSparse) obstacles.dots.push(...items.map(({ bounds }) => bounds));
    if (marktype === "line" || (marktype === "rule" && isSparse))
      obstacles.lines.push(...listSegments({ ...mark, items }));
  }
  return obstacles;
}

/** Returns `baseCost` plus a cost for each kind of obstacle that a label at `box` would cover. */
export function addCollisionCosts(baseCost: number, box: Box, { texts, dots, lines }: Obstacles): number {
  let cost = baseCost;
  const coveredTextArea = texts.reduce((sum, text) => sum + computeOverlapArea(box, text), 0);
  cost += coveredTextArea && TEXT_COLLISION_COST + coveredTextArea;
  if (dots.some((dot) => computeOverlapArea(box, dot) > TOLERATED_DOT_OVERLAP)) cost += DOT_COLLISION_COST;
  if (lines.some((segment) => clipSegment(segment, box))) cost += LINE_COLLISION_COST;
  return cost;
}
