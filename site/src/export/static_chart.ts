/** Renders the static SVGs of a chart for the build, and checks the chart in each of its views. */

import type * as Vega from "vega";
import { type ChartData, ChartView } from "../charts/chart_view";
import type { ChartSpec } from "../charts/types";
import type { Values } from "../runtime/result";
import { type AuthoringError, describeException, findDrawingError } from "./authoring_errors";

/** `views` holds every setting and view parameter, for each step that shows the chart. */
export type StaticChartRequest = [chartSpec: ChartSpec, views: Values[], data: ChartData];

/**
 * Draws every view in both layouts.
 *
 * @param palette The names of the valid colours, if they are to be checked.
 * @returns The wide and the narrow SVG of the last view, or the first error.
 */
export async function renderStaticChart(
  vega: typeof Vega,
  [chartSpec, views, data]: StaticChartRequest,
  palette?: string[],
): Promise<{ svgs: string[] } | { error: AuthoringError }> {
  const loggedErrors: unknown[] = [];
  const logger = Object.assign(vega.logger(vega.None), {
    error: (error: unknown) => loggedErrors.push(error),
  });
  const svgs = [];
  try {
    for (const isNarrow of [false, true]) {
      const chartView = new ChartView(vega, chartSpec, isNarrow, views[0], data, {
        renderer: "none",
        logger,
      });
      for (const values of views) {
        await chartView.draw(values, data);
        const error = loggedErrors.length
          ? describeException(loggedErrors[0])
          : findDrawingError(vega, chartView.view, palette);
        if (error) return { error: { mark: "", ...error } };
      }
      svgs.push(await chartView.toSvg());
    }
  } catch (error) {
    return { error: { mark: "", ...describeException(error) } };
  }
  return { svgs };
}
