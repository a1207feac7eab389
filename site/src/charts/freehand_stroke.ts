/** Converts a pointer's stroke into new positions for the knots of a freehand curve. */

import type { Point } from "./geometry";
import type { HitTarget } from "./hit_testing";

interface KnotMove {
  knot: HitTarget;
  position: Point;
}

/** Returns the knot that is horizontally nearest to the point. */
export function findNearestKnot(knots: HitTarget[], [x]: Point): HitTarget | undefined {
  return [...knots].sort((a, b) => Math.abs(a.position[0] - x) - Math.abs(b.position[0] - x))[0];
}

/**
 * Starts a stroke at `start`. Each knot that the stroke crosses takes the stroke's height there. Until it is
 * crossed, the nearest knot follows the pointer. The knot nearest to `start` does so even afterwards.
 *
 * @returns A function that extends the stroke in a straight line to a point, and lists the knots that move.
 */
export function startStroke(knots: HitTarget[], start: Point): (end: Point) => KnotMove[] {
  const firstKnot = findNearestKnot(knots, start);
  const crossedKnots = new Set<HitTarget>();
  let previous = start;
  return (end) => {
    const nearestKnot = findNearestKnot(knots, end);
    const isFirstSegment = previous === start;
    const moves: KnotMove[] = [];
    for (const knot of knots) {
      const [knotX] = knot.position;
      const fraction = (knotX - previous[0]) / (end[0] - previous[0]);
      if (fraction >= 0 && fraction <= 1) {
        moves.push({ knot, position: [knotX, previous[1] + fraction * (end[1] - previous[1])] });
        if (knot !== firstKnot) crossedKnots.add(knot);
      } else if (knot === nearestKnot && !crossedKnots.has(knot)) moves.push({ knot, position: end });
      else if (knot === firstKnot && isFirstSegment) moves.push({ knot, position: start });
    }
    previous = end;
    return moves;
  };
}
