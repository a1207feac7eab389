/** Points, boxes and line segments in a plot's pixel coordinates, in which y increases downwards. */

export type Point = [x: number, y: number];
export type Size = [width: number, height: number];
export type Segment = [start: Point, end: Point];

/** An axis-aligned rectangle, with x1 <= x2 and y1 <= y2. */
export interface Box {
  x1: number;
  y1: number;
  x2: number;
  y2: number;
}

export const clamp = (value: number, min: number, max: number) => Math.max(min, Math.min(max, value));

export function createCenteredBox([x, y]: Point, [width, height]: Size): Box {
  return { x1: x - width / 2, x2: x + width / 2, y1: y - height / 2, y2: y + height / 2 };
}

/** Returns the Euclidean distance from a point to a box, which is 0 inside the box. */
export function computeDistanceToBox([x, y]: Point, { x1, x2, y1, y2 }: Box): number {
  return Math.hypot(Math.max(x1 - x, 0, x - x2), Math.max(y1 - y, 0, y - y2));
}

/** @param fraction From 0 at the segment's start to 1 at its end. */
export function interpolateSegment([start, end]: Segment, fraction: number): Point {
  return [start[0] + fraction * (end[0] - start[0]), start[1] + fraction * (end[1] - start[1])];
}

/** Returns the part of `segment` inside `box`, if there is one, by the Liang–Barsky algorithm. */
export function clipSegment(segment: Segment, box: Box): Segment | undefined {
  // A drag tests thousands of segments per frame, nearly all far from the box, so reject those cheaply.
  const start = segment[0];
  const end = segment[1];
  if (Math.max(start[0], end[0]) < box.x1 || Math.min(start[0], end[0]) > box.x2) return;
  if (Math.max(start[1], end[1]) < box.y1 || Math.min(start[1], end[1]) > box.y2) return;

  let entryFraction = 0;
  let exitFraction = 1;
  for (const [axis, min, max] of [
    [0, box.x1, box.x2],
    [1, box.y1, box.y2],
  ]) {
    const delta = end[axis] - start[axis];
    const crossings = delta ? [(min - start[axis]) / delta, (max - start[axis]) / delta] : [0, 1];
    entryFraction = Math.max(entryFraction, Math.min(...crossings));
    exitFraction = Math.min(exitFraction, Math.max(...crossings));
  }
  if (entryFraction <= exitFraction)
    return [interpolateSegment(segment, entryFraction), interpolateSegment(segment, exitFraction)];
}

/**
 * Samples the part of a polyline that is inside `box`, giving each segment an equal share of the samples.
 *
 * @returns `count` points from its start to its end, or none if it is entirely outside `box`.
 */
export function samplePolyline(segments: Segment[], box: Box, count: number): Point[] {
  const clipped = segments.map((segment) => clipSegment(segment, box)).filter((part) => part !== undefined);
  if (!clipped.length) return [];
  // The last sample must fall in the last segment, and not at the start of the one after it.
  const maxOffset = clipped.length - 1e-9;
  return Array.from({ length: count }, (_, index) => {
    const offset = Math.min((clipped.length * index) / (count - 1), maxOffset);
    return interpolateSegment(clipped[Math.floor(offset)], offset % 1);
  });
}
