/**
 * Greedy label placement. In drawing order, each label takes its cheapest candidate position inside the
 * chart, counting the cost of what it would cover, and then becomes an obstacle for the later labels.
 */

import type * as Vega from "vega";
import { updateItem } from "../patches/vega_layout_hook";
import { type Box, clamp, createCenteredBox, type Point, type Size, samplePolyline } from "./geometry";
import { type LabelCandidate, listLabelCandidates } from "./label_candidates";
import { addCollisionCosts, collectObstacles, type Obstacles } from "./label_obstacles";
import { getPlotBox, isVisible, listMarks, listSegments, type Mark, type MarkItem } from "./scenegraph";
import { estimateTextSize, getFontSize, getTextLines } from "./text_metrics";
import type { LabelPlacement, MarkRoles } from "./types";

/** What all the labels of a chart share during one layout pass. */
interface LayoutContext {
  view: Vega.View;
  plot: Box;
  obstacles: Obstacles;
  findMark(name?: string): Mark | undefined;
}

/** The number of positions along a line at which its label is tried. */
const LINE_SAMPLE_COUNT = 15;
/** Where a label goes if no candidate has a finite cost. */
const OFFSCREEN_CENTER: Point = [-999, -999];

// These are in pixels.
const CHART_EDGE_MARGIN = 1;
const OUT_OF_RANGE_TOLERANCE = 1;
const LEGEND_ENTRY_GAP = 8;
const LEADER_GAP = 2;

/** Returns a label's lines, with an arrow on the first if its anchor is off either end of the x axis. */
function addOutOfRangeArrow(item: MarkItem, plot: Box): string[] {
  const lines = getTextLines(item).map((line) => line.replace(/^←\u00a0|\u00a0→$/, ""));
  if (item.x < -OUT_OF_RANGE_TOLERANCE) lines[0] = `←\u00a0${lines[0]}`;
  else if (item.x > plot.x2 + OUT_OF_RANGE_TOLERANCE) lines[0] = `${lines[0]}\u00a0→`;
  return lines;
}

/** Returns the box of the centres at which a label of the given size fits in the plot and its padding. */
function computeCenterBounds({ view, plot }: LayoutContext, [width, height]: Size): Box {
  const { left, top, right, bottom } = view.padding() as Record<string, number>;
  return {
    x1: width / 2 + CHART_EDGE_MARGIN - left,
    x2: plot.x2 + right - width / 2 - CHART_EDGE_MARGIN,
    y1: height / 2 - top,
    y2: plot.y2 + bottom - height / 2,
  };
}

/** Returns the centre of the cheapest candidate, after clamping each to `bounds`. */
function chooseCenter(candidates: LabelCandidate[], size: Size, bounds: Box, obstacles: Obstacles): Point {
  let best: LabelCandidate = { center: OFFSCREEN_CENTER, cost: Number.POSITIVE_INFINITY };
  for (const candidate of candidates) {
    // Collisions only add cost, so this candidate cannot win.
    if (candidate.cost >= best.cost) continue;
    const [x, y] = candidate.center;
    const center: Point = [clamp(x, bounds.x1, bounds.x2), clamp(y, bounds.y1, bounds.y2)];
    const cost = addCollisionCosts(candidate.cost, createCenteredBox(center, size), obstacles);
    if (cost < best.cost) best = { center, cost };
  }
  return best.center;
}

/** Moves one label to its best position, and returns its box there. */
function placeLabel(
  context: LayoutContext,
  item: MarkItem,
  placement: LabelPlacement,
  linePoints: Point[],
): Box {
  const { view, plot } = context;
  const { oppositeEndColumn } = placement;
  const size = estimateTextSize(item);
  const candidates = listLabelCandidates(placement, {
    anchor: [item.x, item.y],
    size,
    plot,
    linePoints,
    oppositeEndX: oppositeEndColumn && view.scale("x")(item.datum[oppositeEndColumn]),
  });
  const obstacles = placement.corner === "legend" ? { ...context.obstacles, lines: [] } : context.obstacles;
  const center = chooseCenter(candidates, size, computeCenterBounds(context, size), obstacles);
  const box = createCenteredBox(center, size);

  // Text widths are only estimates, so align the label by the edge that faces its anchor.
  const anchorX = placement.alongMark ? center[0] : item.x;
  const align = box.x1 >= anchorX ? "left" : box.x2 <= anchorX ? "right" : "center";
  const alignedX = { left: box.x1, right: box.x2, center: center[0] }[align];
  updateItem(view, item, { align, dx: alignedX - item.x, dy: box.y1 + getFontSize(item) / 2 - item.y });
  return box;
}

/** Places each label of one text mark, and extends its leader line to it. */
function placeMarkLabels(context: LayoutContext, mark: Mark, placement: LabelPlacement): void {
  const { view, plot, obstacles, findMark } = context;
  const lineMark = findMark(placement.alongMark);
  const linePoints = lineMark ? samplePolyline(listSegments(lineMark), plot, LINE_SAMPLE_COUNT) : [];
  const leaders = findMark(placement.leaderMark)?.items ?? [];
  for (const [index, item] of mark.items.entries()) {
    if (item.opacity === 0) continue;
    if (placement.inDataUnits) updateItem(view, item, { text: addOutOfRangeArrow(item, plot) });
    if (placement.alongMark) {
      // The label is blank while its line is outside the plot.
      item.savedText = item.text || item.savedText;
      updateItem(view, item, { text: linePoints.length ? item.savedText : "" });
      if (!linePoints.length) continue;
    }
    const box = placeLabel(context, item, placement, linePoints);
    if (isVisible(item))
      obstacles.texts.push(placement.corner === "legend" ? { ...box, x1: box.x1 - LEGEND_ENTRY_GAP } : box);
    if (leaders[index])
      updateItem(view, leaders[index], {
        x2: clamp(item.x, box.x1 - LEADER_GAP, box.x2 + LEADER_GAP),
        y2: clamp(item.y, box.y1 - LEADER_GAP, box.y2 + LEADER_GAP),
      });
  }
}

/** Places every mark whose role has a `placement`. Call it after Vega's layout and before rendering. */
export function placeLabels(view: Vega.View, roles: MarkRoles): void {
  const marks = listMarks(view);
  const labelMarks = marks.flatMap(({ mark }) => {
    const placement = roles[mark.name ?? ""]?.placement;
    return placement ? [{ mark, placement }] : [];
  });
  if (!labelMarks.length) return;
  const plot = getPlotBox(view);
  const context: LayoutContext = {
    view,
    plot,
    obstacles: collectObstacles(marks, roles, plot),
    findMark: (name) => marks.find(({ mark }) => name && mark.name === name)?.mark,
  };
  for (const { mark, placement } of labelMarks) placeMarkLabels(context, mark, placement);
}
