/** A scene's figure. It draws one result, under the current parameters, in the charts and in the text. */

import { DragController } from "../charts/drag_controller";
import { LiveChart } from "../charts/live_chart";
import { TooltipController } from "../charts/tooltip_controller";
import type { ChartSpec } from "../charts/types";
import { loadVega } from "../charts/vega_loader";
import { queryAll } from "../page/dom";
import { loadAsset } from "../runtime/assets";
import type { Result } from "../runtime/result";
import { formatControlValue } from "./controls";
import { createEvaluator, type Evaluator } from "./expression_evaluator";
import type { Answer } from "./guess";
import { renderLiveText } from "./live_text";
import { ParameterAnimator } from "./parameter_animator";
import { RenderScheduler } from "./render_scheduler";
import type { SceneAsset, SceneConfig } from "./types";

interface FigureCallbacks {
  /** Receives the settings that a drag or a click on a mark asks for, as a query string. */
  requestSettings(query: string): void;
  /** Called after `answer` has been evaluated for a new result. */
  onAnswerChange(): void;
  /** Called if an asset does not load, or a draw fails. */
  onLoadFailure(): void;
}

interface ChartPanel {
  chart: LiveChart;
  tooltipController: TooltipController;
  dragController: DragController;
}

export class FigureView {
  readonly #root: HTMLElement;
  readonly #slug: string;
  readonly #config: SceneConfig;
  readonly #callbacks: FigureCallbacks;
  /** The result that is drawn, or is about to be. */
  result?: Result;
  /** The answer to the scene's question, for that result. */
  answer?: Answer;
  /** Identifies the row that is highlighted in every panel. */
  pinnedKey?: string;
  /** The settings and view parameters that are drawn. Changing them redraws the figure. */
  readonly parameters = new ParameterAnimator(
    () => this.#requestDraw(),
    () => this.#chartPanels.size > 0,
  );

  readonly #chartPanels = new Map<HTMLElement, ChartPanel>();
  readonly #scheduler = new RenderScheduler<HTMLElement>(() => this.#requestDraw());
  #evaluateExpressions?: Evaluator;
  /** The result that the text was last rendered from. */
  #textResult?: Result;
  #width = 0;
  #isActive = false;
  #drawQueue: Promise<void> = Promise.resolve();
  /** Whether `drawQueue` has a draw that has not started. */
  #isDrawQueued = false;

  constructor(root: HTMLElement, slug: string, config: SceneConfig, callbacks: FigureCallbacks) {
    this.#root = root;
    this.#slug = slug;
    this.#config = config;
    this.#callbacks = callbacks;
    // The height is ignored, because a phone's address bar changes it at every scroll.
    new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width !== this.#width) this.#requestDraw();
      this.#width = contentRect.width;
    }).observe(root.querySelector(".scene-figure") ?? root);
  }

  loadSceneAsset(): Promise<SceneAsset> {
    return loadAsset<SceneAsset>(`scene-${this.#slug}`);
  }

  /** Loads the scene's asset and Vega. */
  loadDependencies() {
    return Promise.all([this.loadSceneAsset(), loadVega()]);
  }

  /** Draws the figure. Until the first call, nothing is loaded, and the static charts stay in place. */
  activate(): Promise<void> {
    this.#isActive = true;
    return this.#requestDraw();
  }

  /** Draws a result. The tables that it omits are kept from the previous one. */
  showResult(result: Result): Promise<void> {
    this.result = { ...result, tables: { ...this.result?.tables, ...result.tables } };
    return this.activate();
  }

  /** Shows only the named panels, and flags each of their static charts that is of another view. */
  showPanels(names: string[], isStaticChartCurrent: (name: string) => boolean): void {
    for (const panel of queryAll(this.#root, "[data-panel]")) {
      const name = panel.dataset.panel ?? "";
      const isShown = panel.classList.toggle("active", names.includes(name));
      if (isShown)
        panel.querySelector(".static-chart")?.classList.toggle("outdated", !isStaticChartCurrent(name));
    }
  }

  /** Highlights the row with this key in every panel, or no row if `key` is undefined. */
  pinRow(key: string | undefined): void {
    this.pinnedKey = key;
    this.parameters.setValues({ pinned_mark: key ?? "" });
  }

  /** Queues a draw, and resolves when it ends. Draws never overlap, and waiting requests merge into one. */
  #requestDraw(): Promise<void> {
    if (!this.#isActive || this.#isDrawQueued) return this.#drawQueue;
    this.#isDrawQueued = true;
    this.#root.toggleAttribute("data-busy", true);
    this.#drawQueue = this.#drawQueue
      .then(() => {
        this.#isDrawQueued = false;
        return this.#drawFigure();
      })
      .catch(() => this.#callbacks.onLoadFailure())
      .finally(() => {
        const isBusy = this.#isDrawQueued || this.#scheduler.hasDeferredCharts || this.parameters.isAnimating;
        this.#root.toggleAttribute("data-busy", isBusy);
      });
    return this.#drawQueue;
  }

  /** The text changes in the same draw as the charts, and never before, so that the two cannot disagree. */
  async #drawFigure(): Promise<void> {
    const [asset] = await this.loadDependencies();
    this.result ??= asset.result;
    const { result } = this;
    if (result !== this.#textResult) await this.#renderText(asset, result);
    for (const host of this.#scheduler.scheduleCharts(queryAll(this.#root, ".chart.active"))) {
      const panel = this.#chartPanels.get(host) ?? (await this.#createChartPanel(host, asset));
      await panel.chart.draw(this.parameters.values, result, this.#width);
      panel.tooltipController.updateOverlays(this.pinnedKey);
      panel.dragController.refresh(this.parameters.values);
    }
  }

  async #renderText(asset: SceneAsset, result: Result): Promise<void> {
    const { settings, guess } = this.#config;
    const expressions = [...asset.textExpressions, guess?.answerExpression ?? "null"];
    this.#evaluateExpressions ??= createEvaluator(await loadVega(), expressions, settings);
    const expressionValues = await this.#evaluateExpressions(result.settings ?? settings, result.readouts);
    renderLiveText(this.#root, result, expressionValues);
    this.#textResult = result;
    this.answer = expressionValues.at(-1);
    this.#callbacks.onAnswerChange();
  }

  async #createChartPanel(host: HTMLElement, asset: SceneAsset): Promise<ChartPanel> {
    const { controls } = this.#config;
    const chart = new LiveChart(host, asset.panels[host.dataset.panel ?? ""].chartSpec as ChartSpec);
    const panel = {
      chart,
      tooltipController: new TooltipController(chart, (key) => this.pinRow(key)),
      dragController: new DragController(chart, {
        controls,
        formatValue: (name, value) => formatControlValue(controls[name], value),
        requestSettings: (query) => {
          this.#scheduler.recordDrag(host);
          this.#callbacks.requestSettings(query);
        },
      }),
    };
    this.#chartPanels.set(host, panel);
    // A chart's first draw is slow, so yield to the event loop to give it a task of its own.
    await new Promise((resolve) => setTimeout(resolve));
    return panel;
  }
}
