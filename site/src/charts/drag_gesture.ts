/** Follows one drag of a mark, and converts each position of the pointer into a request for settings. */

import { startStroke } from "./freehand_stroke";
import type { Point } from "./geometry";
import type { HitTarget } from "./hit_testing";
import type { LiveChart } from "./live_chart";
import { getPointerPosition } from "./overlay";

/** Receives the settings that the reader asks for, as a query string such as "theta=0.52&n=250". */
export type SettingsRequestHandler = (query: string) => void;

/** Takes a position in the plot's coordinates. */
type MoveHandler = (position: Point) => void | Promise<void>;

/**
 * A touch on a horizontal handle may be the start of a scroll until it has moved sideways this many
 * pixels.
 */
const TOUCH_SLOP = 6;

/**
 * Returns a function that requests the settings that would put `target` at a position.
 * It copies the scales and the row now, so that a position means the same value throughout a drag.
 */
export function createMoveHandler(
  chart: LiveChart,
  target: HitTarget,
  requestSettings: SettingsRequestHandler,
): MoveHandler {
  const datum = { ...target.datum };
  const scales = ["x", "y"].map((axis) => chart.chartView?.view.scale(axis).copy());
  return async (position) => {
    if (!chart.chartView) return;
    const [x, y] = scales.map((scale, axis) => scale.invert(position[axis]));
    const settings = await chart.chartView.queryMark({ mark: target.markName, datum, x, y });
    const finiteSettings = (settings as [string, number][]).filter(([, value]) => Number.isFinite(value));
    requestSettings(finiteSettings.map((pair) => pair.join("=")).join("&"));
  };
}

/** Returns a function that extends a freehand stroke from `start`, and requests each moved knot's setting. */
export function createStrokeHandler(
  chart: LiveChart,
  knots: HitTarget[],
  start: Point,
  requestSettings: SettingsRequestHandler,
): MoveHandler {
  const extendStroke = startStroke(knots, start);
  // A chart evaluates one mark query at a time, and a fast stroke moves several knots at once.
  let queue = Promise.resolve();
  return (end) => {
    for (const { knot, position } of extendStroke(end))
      queue = queue.then(() => createMoveHandler(chart, knot, requestSettings)(position));
  };
}

/**
 * Captures the pointer of `startEvent` on `element`, and calls `onMove` for each move until it is released.
 *
 * @param dragAxes The dragged mark's "x", "y" or "xy".
 */
export function trackPointer(
  chart: LiveChart,
  element: HTMLElement,
  startEvent: PointerEvent,
  dragAxes: string | undefined,
  onMove: MoveHandler,
): void {
  const listeners = new AbortController();
  const options = { signal: listeners.signal };
  let isDragging = startEvent.pointerType === "mouse" || dragAxes !== "x";
  const handleMove = (event: PointerEvent) => {
    const distanceX = Math.abs(event.clientX - startEvent.clientX);
    const distanceY = Math.abs(event.clientY - startEvent.clientY);
    isDragging ||= distanceX > Math.max(TOUCH_SLOP, distanceY);
    if (isDragging) onMove(getPointerPosition(chart, event));
  };
  const handleRelease = ({ target }: Event) => target === element && listeners.abort();
  element.setPointerCapture(startEvent.pointerId);
  element.addEventListener("lostpointercapture", handleRelease, options);
  element.addEventListener("pointermove", handleMove, options);
}
