/** Shows the HTML report that Python wrote, with live charts, and saves it as one self-contained file. */

import { ChartView } from "../charts/chart_view";
import { LiveChart } from "../charts/live_chart";
import type { ChartSpec } from "../charts/types";
import { loadVega } from "../charts/vega_loader";
import { downloadBlob, queryAll } from "../page/dom";
import { loadAsset } from "../runtime/assets";
import type { Result } from "../runtime/result";

interface ReportAsset {
  /** Each chart's specification and text alternative, by name. */
  charts: Record<string, ChartSpec & { summary: string }>;
  /** The HTML of a saved report, with `BODY_PLACEHOLDER` in place of its content. */
  shell: string;
}

interface ReportChart {
  container: HTMLElement;
  spec: ChartSpec;
  /** The chart's own table and estimate, under the names that `spec` uses. */
  data: Result;
}

const BODY_PLACEHOLDER = "<!-- report -->";

/** Wraps `html` in a div. It must come from our own renderers, which escape all text. */
const parseHtml = (html: string) => Object.assign(document.createElement("div"), { innerHTML: html });

/**
 * Finds the chart containers in `body`, labels each for screen readers, and selects its data from `result`.
 * A report may have several effects, so Python appends an effect's index to the names of its tables and readouts.
 */
async function prepareCharts(body: HTMLElement, { tables, readouts }: Result): Promise<ReportChart[]> {
  const { charts } = await loadAsset<ReportAsset>("report");
  return queryAll(body, "[data-chart]").map((container) => {
    const { chart: name = "", effect: effectIndex } = container.dataset;
    const data = {
      tables: { [name]: tables[`${name}${effectIndex}`] },
      readouts: { estimate: readouts[`estimate${effectIndex}`] },
      fragments: {},
      note: "",
      sampled: [],
    };
    Object.assign(container, { role: "img", ariaLabel: charts[name].summary });
    return { container, spec: charts[name], data };
  });
}

/** Points each link to a scene at that scene's anchor, if it is in this page, as in the single-file explainer. */
function relinkLocalScenes(body: HTMLElement): void {
  for (const link of queryAll<HTMLAnchorElement>(body, "a")) {
    const anchor = `#scene-${link.dataset.scene}`;
    if (document.querySelector(anchor)) Object.assign(link, { href: anchor, target: "" });
  }
}

export class ReportView {
  private readonly body: HTMLElement;
  private charts: { chart: LiveChart; data: Result }[] = [];

  constructor(private readonly result: Result) {
    this.body = parseHtml(result.fragments.report);
  }

  /**
   * Puts the report in `container`, and resolves when its charts are drawn. If `dispose` is called meanwhile, the
   * rest of the work happens outside the document, and so cannot disturb a newer report.
   */
  async show(container: HTMLElement): Promise<void> {
    container.replaceChildren(this.body);
    container.dataset.estimate = String(this.result.readouts.estimate.value);
    relinkLocalScenes(this.body);
    const charts = await prepareCharts(this.body, this.result);
    this.charts = charts.map(({ container, spec, data }) => ({
      chart: new LiveChart(container, spec),
      data,
    }));
    await this.redrawCharts();
  }

  async redrawCharts(): Promise<void> {
    for (const { chart, data } of this.charts) await chart.draw({}, data, this.body.clientWidth);
  }

  dispose(): void {
    for (const { chart } of this.charts.splice(0)) chart.dispose();
    this.body.remove();
  }

  /** Downloads the report as report.html. It has each chart as a wide and a narrow SVG, of which CSS shows one. */
  async downloadHtml(): Promise<void> {
    const body = parseHtml(this.result.fragments.saved);
    for (const { container, spec, data } of await prepareCharts(body, this.result)) {
      for (const layout of ["wide", "narrow"]) {
        const view = new ChartView(await loadVega(), spec, layout === "narrow", {}, data);
        const svg = await (await view.draw({}, data)).toSvg();
        container.append(Object.assign(parseHtml(svg), { className: layout }));
      }
    }
    const { shell } = await loadAsset<ReportAsset>("report");
    const html = shell.replace(BODY_PLACEHOLDER, () => body.innerHTML); // a function, so that "$" is literal
    downloadBlob("report.html", new Blob([html], { type: "text/html" }));
  }
}
