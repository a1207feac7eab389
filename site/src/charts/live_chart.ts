/** A chart in the page. It replaces the static SVG, and switches between the wide and narrow layouts. */

import type { Values } from "../runtime/result";
import { type ChartData, ChartView } from "./chart_view";
import type { ChartSpec } from "./types";
import { loadVega } from "./vega_loader";

/** Vega sets these on its container. The host element has the accessible name, and CSS sets the style. */
const VEGA_CONTAINER_ATTRIBUTES = ["role", "aria-label", "aria-roledescription", "style"];

export class LiveChart {
  /** Undefined until the first draw. */
  chartView?: ChartView;
  /** The element that Vega renders into. */
  readonly container = Object.assign(document.createElement("div"), { className: "live-chart" });
  #lastWidth = 0;

  /** @param host The panel's element, whose CSS property `--narrow` selects the layout. */
  constructor(
    readonly host: HTMLElement,
    readonly chartSpec: ChartSpec,
  ) {}

  /** @param width The figure's width in pixels. The layout is checked again whenever it changes. */
  async draw(values: Values, data: ChartData, width: number): Promise<void> {
    const vega = await loadVega();
    const isNarrow = this.#isNarrowAt(width);
    this.#lastWidth = width;
    if (this.chartView?.isNarrow === isNarrow) {
      await this.chartView.draw(values, data);
      return;
    }
    this.dispose();
    // Vega's tooltips are disabled in favour of ours, which also work by touch and by keyboard.
    const options = { renderer: "svg", container: this.container, tooltip: () => {} } as const;
    this.chartView = new ChartView(vega, this.chartSpec, isNarrow, values, data, options);
    await this.chartView.draw(values, data);
    for (const name of VEGA_CONTAINER_ATTRIBUTES) this.container.removeAttribute(name);
    this.container.ariaHidden = "true";
    this.host.prepend(this.container);
  }

  dispose(): void {
    this.chartView?.view.finalize();
  }

  #isNarrowAt(width: number): boolean {
    // getComputedStyle forces a style recalculation, so call it only for a new width.
    if (this.chartView && width === this.#lastWidth) return this.chartView.isNarrow;
    return getComputedStyle(this.host).getPropertyValue("--narrow") === "1";
  }
}
