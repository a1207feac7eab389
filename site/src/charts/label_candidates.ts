/** Lists the positions that a label could take, each with a cost for its distance from the preferred one. */

import { type Box, clamp, type Point, type Size } from "./geometry";
import type { LabelPlacement } from "./types";

export interface LabelCandidate {
  center: Point;
  /** 0 at the preferred position. It is on the same scale as the collision costs in label_obstacles.ts. */
  cost: number;
}

/** What the candidates depend on. All lengths are in pixels. */
export interface LabelGeometry {
  anchor: Point;
  size: Size;
  plot: Box;
  /** Points along the placement's `alongMark`, if it has one. */
  linePoints: Point[];
  /** The x position of the placement's `oppositeEndColumn`, if it has one. */
  oppositeEndX?: number;
}

/** A vector whose components are each -1, 0 or 1. */
type Direction = Point;

const SIDE_DIRECTIONS: Record<string, Direction> = {
  above: [0, -1],
  below: [0, 1],
  right: [1, 0],
  left: [-1, 0],
  on: [0, 0],
};

/** A legend entry slides left, and a corner label slides vertically, in steps of a few pixels. */
const LEGEND_STEP_COUNT = 170;
const LEGEND_STEP_SIZE = 4;
const LEGEND_STEPS_PER_UNIT_COST = 100;
const CORNER_STEP_COUNT = 40;
const CORNER_STEP_SIZE = 3;
const CORNER_STEPS_PER_UNIT_COST = 3;
const CORNER_GAP = 4;

const LINE_GAPS = [4, 12];
/** Tried in this order, after the preferred side and its opposite, at a third of the gap. */
const LINE_FALLBACK_DIRECTIONS: Direction[] = [
  [-1, -1],
  [1, 1],
  [1, -1],
  [-1, 1],
  [-1, 0],
  [1, 0],
];
/** The cost of moving from one end of the line to the other. */
const LINE_FULL_LENGTH_COST = 14;
const LINE_COST_PER_DIRECTION = 1 / 2;
const LINE_COST_PER_GAP_PIXEL = 1 / 8;

const POINT_DEFAULT_GAP = 5;
/** Shifts parallel to the preferred side, as fractions of the label's size. */
const POINT_SHIFTS = [0, 0.25, -0.25, 0.5, -0.5, 0.75, -0.75, 1, -1];
const POINT_FULL_SHIFT_COST = 6;
const POINT_OPPOSITE_SIDE_COST = 3;
/** The last resort is any of these sides, moved out by up to three times the label's height. */
const POINT_FALLBACK_SIDES = ["above", "below", "right", "left"];
const POINT_RING_COUNT = 4;
const POINT_FIRST_RING_COST = 7;
const POINT_COST_PER_RING = 6;

const listIndices = (count: number) => [...Array(count).keys()];

/** Returns the centre of a label that is `gap` pixels clear of a point, in the given direction. */
function offsetCenter([x, y]: Point, [dx, dy]: Direction, gap: number, [width, height]: Size): Point {
  return [x + dx * (width / 2 + gap), y + dy * (height / 2 + gap)];
}

function listLegendCandidates({ anchor: [x, y], size: [width] }: LabelGeometry): LabelCandidate[] {
  return listIndices(LEGEND_STEP_COUNT).map((step) => ({
    center: [x - width / 2 - LEGEND_STEP_SIZE * step, y],
    cost: step / LEGEND_STEPS_PER_UNIT_COST,
  }));
}

function listCornerCandidates(corner: string, { anchor: [x, y], size }: LabelGeometry): LabelCandidate[] {
  const inward: Direction = [corner.endsWith("left") ? 1 : -1, corner.startsWith("top") ? 1 : -1];
  return listIndices(CORNER_STEP_COUNT).map((step) => ({
    center: offsetCenter([x, y + inward[1] * CORNER_STEP_SIZE * step], inward, CORNER_GAP, size),
    cost: step / CORNER_STEPS_PER_UNIT_COST,
  }));
}

function listLineCandidates(
  { side = "above", lineFraction = 1 }: LabelPlacement,
  { size, plot, linePoints }: LabelGeometry,
): LabelCandidate[] {
  const [width, height] = size;
  const [dx, dy] = SIDE_DIRECTIONS[side];
  const directions: Direction[] = [[dx, dy], [-dx, -dy], ...LINE_FALLBACK_DIRECTIONS];
  const candidates: LabelCandidate[] = [];
  for (const [index, point] of linePoints.entries()) {
    const positionCost = LINE_FULL_LENGTH_COST * Math.abs(index / (linePoints.length - 1) - lineFraction);
    for (const [rank, direction] of directions.entries()) {
      const isFallback = rank >= 2;
      for (const gap of LINE_GAPS) {
        const [x, y] = offsetCenter(point, direction, isFallback ? gap / 3 : gap, size);
        candidates.push({
          center: [clamp(x, width / 2, plot.x2 - width / 2), clamp(y, height / 2, plot.y2 - height / 2)],
          cost: positionCost + rank * LINE_COST_PER_DIRECTION + gap * LINE_COST_PER_GAP_PIXEL,
        });
      }
    }
  }
  return candidates;
}

function listPointCandidates(
  { side = "above", gap = POINT_DEFAULT_GAP, inDataUnits }: LabelPlacement,
  { anchor, size, plot, oppositeEndX }: LabelGeometry,
): LabelCandidate[] {
  const [width, height] = size;
  const [dx, dy] = SIDE_DIRECTIONS[side];
  const x = inDataUnits ? clamp(anchor[0], 0, plot.x2) : anchor[0];
  const y = anchor[1];
  const shifted = POINT_SHIFTS.map((shift) => {
    const point: Point = [x + shift * width * Math.abs(dy), y + shift * height * Math.abs(dx)];
    return {
      center: offsetCenter(point, [dx, dy], gap, size),
      cost: POINT_FULL_SHIFT_COST * Math.abs(shift),
    };
  });
  const opposite = {
    center: offsetCenter([oppositeEndX ?? x, y], [-dx, -dy], gap, size),
    cost: POINT_OPPOSITE_SIDE_COST,
  };
  const fallbacks = listIndices(POINT_RING_COUNT).flatMap((ring) =>
    POINT_FALLBACK_SIDES.map((fallbackSide) => ({
      center: offsetCenter([x, y], SIDE_DIRECTIONS[fallbackSide], gap + ring * height, size),
      cost: POINT_FIRST_RING_COST + POINT_COST_PER_RING * ring,
    })),
  );
  return [...shifted, opposite, ...fallbacks];
}

/** Returns a label's candidates. Their order matters, since the first of equal total cost is chosen. */
export function listLabelCandidates(placement: LabelPlacement, geometry: LabelGeometry): LabelCandidate[] {
  if (placement.corner === "legend") return listLegendCandidates(geometry);
  if (placement.corner) return listCornerCandidates(placement.corner, geometry);
  if (placement.alongMark) return listLineCandidates(placement, geometry);
  return listPointCandidates(placement, geometry);
}
