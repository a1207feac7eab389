/** One chart as a Vega view. It renders into an element of the page, or headless to an SVG string. */

import type * as Vega from "vega";
import { runBeforeRender } from "../patches/vega_layout_hook";
import { patchTextMetrics } from "../patches/vega_text_metrics";
import type { Result, Values } from "../runtime/result";
import { placeLabels } from "./label_layout";
import { updateOverflowCounts } from "./overflow_counts";
import type { Datum } from "./scenegraph";
import { createReadoutSignals, declareSignals, setSignals } from "./signals";
import { TableLoader } from "./table_loader";
import type { ChartSpec } from "./types";

/** The parts of a result that a chart draws. */
export type ChartData = Pick<Result, "tables" | "readouts">;

/** Identifies an item by its mark's name and its row. For a drag, `x` and `y` are in data units. */
interface MarkQuery {
  mark?: string;
  datum: Datum;
  x?: number;
  y?: number;
}

export class ChartView {
  readonly view: Vega.View;
  readonly #tableLoader: TableLoader;
  #drawnData?: ChartData;

  /**
   * Parses the chart. Nothing is drawn until `draw` is called.
   *
   * @param isNarrow Whether to use the phone layout.
   * @param values Every setting and view parameter that `draw` will be given, with its initial value.
   */
  constructor(
    vega: typeof Vega,
    readonly chartSpec: ChartSpec,
    readonly isNarrow: boolean,
    values: Values,
    data: ChartData,
    options: Vega.ViewOptions = { renderer: "none" },
  ) {
    patchTextMetrics(vega);
    const { spec, sizes } = chartSpec;
    const inputSignals = {
      pinned_mark: "",
      ...values,
      ...createReadoutSignals(data.readouts),
      narrow: isNarrow,
      mark_query: null,
    };
    // An Altair chart may declare a parameter of its own under a setting's name. The setting wins.
    const ownSignals = spec.signals.filter(({ name }) => !(name in inputSignals));
    const signals = [...declareSignals(inputSignals), ...ownSignals];
    const completeSpec = { ...spec, ...sizes[Number(isNarrow)], signals } as Vega.Spec;
    this.view = new vega.View(vega.parse(completeSpec), options);
    this.#tableLoader = new TableLoader(this.view, spec);
  }

  /** Updates the chart. A table is reloaded only if it is a different object from the one last drawn. */
  async draw(values: Values, data: ChartData): Promise<this> {
    const { view, chartSpec } = this;
    setSignals(view, values);
    this.#updateReadouts(data);
    for (const name of chartSpec.tables)
      if (data.tables[name] !== this.#drawnData?.tables[name])
        this.#tableLoader.loadTable(name, data.tables[name]);
    this.#drawnData = data;
    runBeforeRender(view, () => {
      updateOverflowCounts(view, chartSpec.roles);
      placeLabels(view, chartSpec.roles);
    });
    await view.runAsync();
    return this;
  }

  /**
   * Sets the readout signals only if one that the chart uses has changed, since Vega would re-encode
   * marks.
   */
  #updateReadouts({ readouts }: ChartData): void {
    const usedNames = this.chartSpec.readouts;
    const usedReadouts = Object.entries(readouts).filter(([name]) => usedNames?.includes(name) ?? true);
    if (usedReadouts.some(([name, { value }]) => value !== this.#drawnData?.readouts[name]?.value))
      setSignals(this.view, createReadoutSignals(Object.fromEntries(usedReadouts)));
  }

  /**
   * Evaluates the expression that the builder attached to a mark, for one item. Calls must not overlap.
   *
   * @returns The item's tooltip, or for a draggable mark, the `[setting, value]` pairs for the position.
   */
  async queryMark(query: MarkQuery): Promise<unknown> {
    await this.view.signal("mark_query", query).runAsync();
    const queryResult = this.view.signal("mark_query_result");
    this.view.signal("mark_query", null);
    return queryResult;
  }

  /** Serializes the chart, and then finalizes the view. */
  async toSvg(): Promise<string> {
    const svg = await this.view.toSVG();
    this.view.finalize();
    return svg;
  }
}
