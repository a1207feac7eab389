/** Loads the Vega build that the site ships, and builds small views and chart specifications with it. */

import type * as Vega from "vega";
import vegaSource from "../../node_modules/vega/build/vega.min.js?raw";
import type { Mark } from "../../src/charts/scenegraph";
import { listMarks } from "../../src/charts/scenegraph";
import type { ChartSpec, MarkRoles } from "../../src/charts/types";

export const PLOT_SIZE = { width: 200, height: 100, padding: 0, autosize: "none" } as const;

const initializeVega = new Function("module", "exports", vegaSource);

/** Returns a new, unpatched copy of Vega, since a patch modifies the copy that it is given. */
export function createVega(): typeof Vega {
  const exports = {};
  initializeVega({ exports }, exports);
  return exports as typeof Vega;
}

/**
 * Returns the specification of a mark with one item per row of `table`, or a single item without one.
 *
 * @param expressions A Vega expression or a number for each of the items' properties.
 */
export function defineMark(
  name: string,
  type: string,
  expressions: Record<string, string | number>,
  table?: string,
) {
  const channels = Object.entries(expressions).map(([key, value]) => [key, { signal: String(value) }]);
  return {
    name,
    type,
    ...(table && { from: { data: table } }),
    encode: { update: Object.fromEntries(channels) },
  };
}

/** Runs a view of `PLOT_SIZE`. It renders SVG into `container`, if there is one. */
export function runView(vega: typeof Vega, spec: object, container?: HTMLElement): Promise<Vega.View> {
  const options = container ? ({ renderer: "svg", container } as const) : ({ renderer: "none" } as const);
  return new vega.View(vega.parse({ ...PLOT_SIZE, ...spec }), options).runAsync();
}

/** Returns a chart of `PLOT_SIZE`, whose x scale has the domain [0, 10] and whose y scale has [0, 1]. */
export function defineChart(
  marks: object[],
  roles: MarkRoles,
  { tables = [] as string[], queryResult = "null" } = {},
): ChartSpec {
  const spec = {
    data: tables.map((name) => ({ name })),
    signals: [{ name: "mark_query_result", update: `mark_query && (${queryResult})` }],
    scales: [
      { name: "x", domain: [0, 10], range: "width" },
      { name: "y", domain: [0, 1], range: "height" },
    ],
    marks,
  };
  return { spec, sizes: [PLOT_SIZE, { ...PLOT_SIZE, width: 100 }], tables, readouts: null, roles };
}

export function findMark(view: Vega.View, name: string): Mark {
  return listMarks(view).find(({ mark }) => mark.name === name)?.mark as Mark;
}
