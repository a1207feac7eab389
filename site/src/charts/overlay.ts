/** Positions HTML elements over a chart, and converts between the page's coordinates and the plot's. */

import type { Point, Size } from "./geometry";
import type { LiveChart } from "./live_chart";

/** The direction of each arrow key, with up as positive. */
export const ARROW_KEY_DIRECTIONS: Record<string, [right: number, up: number]> = {
  ArrowRight: [1, 0],
  ArrowLeft: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** Appends a div with the given class and DOM properties to the chart's host. */
export function createOverlay(chart: LiveChart, className: string, properties: object = {}): HTMLElement {
  return chart.host.appendChild(Object.assign(document.createElement("div"), { className, ...properties }));
}

/** Returns the size of the SVG's view box, and the position in it of the plot's top left corner. */
function measureViewBox({ chartView, container }: LiveChart): { size: Size; plotOrigin: Point } {
  const { width = 1, height = 1 } = container.querySelector("svg")?.viewBox.baseVal ?? {};
  const { left = 0, top = 0 } = (chartView?.view.padding() ?? {}) as Record<string, number>;
  const [x, y] = chartView?.view.origin() ?? [0, 0];
  return { size: [width, height], plotOrigin: [left + x, top + y] };
}

/**
 * Moves `element` to `position`, which is in the plot's coordinates.
 *
 * @returns The position as fractions of the chart's width and height.
 */
export function positionOverlay(chart: LiveChart, element: HTMLElement, position: Point): Point {
  const { size, plotOrigin } = measureViewBox(chart);
  const [x, y] = [0, 1].map((axis) => (plotOrigin[axis] + position[axis]) / size[axis]);
  Object.assign(element.style, { left: `${100 * x}%`, top: `${100 * y}%` });
  return [x, y];
}

/** Returns the position of a pointer event in the plot's coordinates. */
export function getPointerPosition(chart: LiveChart, { clientX, clientY }: MouseEvent): Point {
  const { size, plotOrigin } = measureViewBox(chart);
  const { left, top, width } = chart.container.getBoundingClientRect();
  const scale = size[0] / width;
  return [(clientX - left) * scale - plotOrigin[0], (clientY - top) * scale - plotOrigin[1]];
}
