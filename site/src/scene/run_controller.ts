/** Obtains the result for a scene's settings, from Python or from the build, and passes it to the figure. */

import { getPythonBlockReason } from "../page/device";
import { RELOAD_ADVICE } from "../runtime/downloads";
import type { SceneRequest } from "../runtime/messages";
import * as python from "../runtime/python";
import type { Result, Values } from "../runtime/result";
import type { FigureView } from "./figure_view";
import { RunStatus } from "./run_status";
import type { SceneConfig } from "./types";

/** Requests that are less than this far apart come from a drag. */
const DRAG_REQUEST_GAP_MS = 70;
/** During a drag, runs start at least this far apart, which leaves most frames to the dragged mark. */
const DRAG_RUN_INTERVAL_MS = 100;
/** A run that lasts longer than this reports its progress, and its numbers are marked as provisional. */
const PROGRESS_DELAY_MS = 1000;
/** A first run that is shorter than this has not warmed up the JIT compiler, so a warm-up run follows. */
const WARMUP_THRESHOLD_MS = 600;

const SILENT_LISTENER = { onStart() {}, onResult() {}, onDone() {}, onRefusal() {}, onFailure() {} };

/** What the reader's code in the lab has produced at the requested settings. */
interface CodeOutput {
  /** The estimates so far, if there are any. */
  estimates: unknown;
  isRunning: boolean;
  startTime: number;
}

/** One simulation in Python. */
interface Run {
  settingsJson: string;
  codeOutput?: CodeOutput;
  /** Whether the figure already shows this run's result. If so, partial results would make it flicker. */
  isRepeat: boolean;
  startTime: number;
  /** The run's results so far, merged. */
  result: Result;
}

function formatDuration(seconds: number): string {
  return `${Math.max(0.01, seconds).toFixed(seconds < 0.1 ? 2 : 1)}\u00a0s`;
}

export class RunController {
  readonly #slug: string;
  readonly #config: SceneConfig;
  readonly #figure: FigureView;
  readonly #status: RunStatus;
  /** The requested settings. Settings are compared as JSON, since their keys are always in the same order. */
  #requestedJson: string;
  /** The settings of the finished run that the figure shows, or "" while it shows a partial result. */
  #finishedJson: string;
  #codeOutput?: CodeOutput;
  #lastRequestTime = 0;
  #lastStartTime = 0;
  #throttleTimer = 0;

  constructor(root: HTMLElement, slug: string, config: SceneConfig, figure: FigureView) {
    this.#slug = slug;
    this.#config = config;
    this.#figure = figure;
    this.#requestedJson = this.#finishedJson = JSON.stringify(config.settings);
    this.#status = new RunStatus(root, () => this.#isAwaitingCode);
  }

  /** Whether the figure shows a result from the build, and no run is under way. */
  get isStatic(): boolean {
    return this.#status.displayedState === "static";
  }

  /** Whether the figure shows a result for other settings than the requested ones. */
  get isStale(): boolean {
    return this.#status.isStale;
  }

  get isRunning(): boolean {
    return this.#status.displayedState === "running";
  }

  /** Records the settings for the next run, without starting it. Returns whether they have changed. */
  setSettings(settings: Values): boolean {
    const settingsJson = JSON.stringify(settings);
    if (settingsJson === this.#requestedJson) return false;
    this.#requestedJson = settingsJson;
    this.#status.setStale(true);
    this.#codeOutput = undefined;
    return true;
  }

  /**
   * Runs the scene on the output of the reader's code.
   *
   * @param estimates The output so far. While there is none and the code is running, the figure waits.
   * @param isRunning Whether more is to come. The run is reported as finished only once this is false.
   */
  setCodeOutput(estimates: unknown, isRunning: boolean): void {
    const startTime = (estimates ? this.#codeOutput?.startTime : undefined) ?? performance.now();
    this.#codeOutput = { estimates, isRunning, startTime };
    this.#finishedJson = "";
    if (!estimates) this.#status.setStale(true);
    this.requestRun();
  }

  /** Obtains and shows the result for the requested settings. During a drag, runs are throttled. */
  requestRun(): void {
    const now = performance.now();
    const isDragging = now - this.#lastRequestTime < DRAG_REQUEST_GAP_MS && !this.#codeOutput;
    const pauseMs = isDragging ? DRAG_RUN_INTERVAL_MS : 0;
    const delayMs = isDragging ? this.#lastStartTime + DRAG_RUN_INTERVAL_MS - now : 0;
    this.#lastRequestTime = now;
    clearTimeout(this.#throttleTimer);
    this.#figure.parameters.setValues(JSON.parse(this.#requestedJson));
    if (this.#config.hasStoredRuns) this.#showStoredRunOrSimulate().catch(() => this.reportLoadFailure());
    else if (this.#isAwaitingCode) {
      python.cancelRun(this.#slug);
      python.startWorker();
      this.#status.setReport("running", "Waiting for your code…");
    } else if (delayMs > 0) this.#throttleTimer = setTimeout(() => this.#startSimulation(pauseMs), delayMs);
    else this.#startSimulation(pauseMs);
  }

  /** Resolves to a result in which `tableName` has every row, even those that the figure does not draw. */
  getFullResult(tableName: string): Promise<Result> {
    const { result } = this.#figure;
    if (result && !result.sampled.includes(tableName)) return Promise.resolve(result);
    return new Promise((resolve, reject) => {
      const listener = { ...SILENT_LISTENER, onResult: resolve, onRefusal: reject, onFailure: reject };
      python.startRun(`${this.#slug} tables`, this.#createRequest("tables"), listener);
    });
  }

  reportLoadFailure(): void {
    this.#status.setReport(
      "error",
      `The live figure could not be loaded, so the figure and the text are the static ones. ${RELOAD_ADVICE}`,
    );
  }

  get #isAwaitingCode(): boolean {
    return Boolean(this.#codeOutput?.isRunning && !this.#codeOutput.estimates);
  }

  #createRequest(type: SceneRequest["type"]): SceneRequest {
    const estimates = this.#codeOutput?.estimates;
    const inputs = estimates ? { tried: estimates } : {};
    return { type, name: this.#slug, settings: JSON.parse(this.#requestedJson), inputs };
  }

  async #showStoredRunOrSimulate(): Promise<void> {
    const settingsJson = this.#requestedJson;
    const asset = await this.#figure.loadSceneAsset();
    if (settingsJson !== this.#requestedJson) return;
    const storedRun = asset.storedRuns.find(({ settings }) => JSON.stringify(settings) === settingsJson);
    if (!storedRun) return this.#startSimulation(0);
    const { settings, result } = storedRun;
    const provenance = this.#config.precomputed
      ? "computed when the site was built, since it needs scikit-learn"
      : "simulated when the site was built";
    python.cancelRun(this.#slug);
    this.#status.setReport("static", `${result.note}, ${provenance}.`);
    this.#finishedJson = settingsJson;
    await this.#figure.showResult({
      ...result,
      tables: { ...asset.result.tables, ...result.tables },
      settings,
    });
    this.#status.recordDraw(settingsJson === this.#requestedJson);
  }

  /** @param pauseMs How long the worker waits after the first result, for a newer run to replace this one. */
  #startSimulation(pauseMs: number): void {
    this.#lastStartTime = performance.now();
    const run: Run = {
      settingsJson: this.#requestedJson,
      codeOutput: this.#codeOutput,
      isRepeat: this.#requestedJson === this.#finishedJson,
      startTime: this.#lastStartTime,
      result: { tables: {} } as Result,
    };
    const request = { ...this.#createRequest("scene"), pauseMs };
    python.startRun(this.#slug, request, {
      onLoading: (message) => this.#status.setReport("loading", message),
      onStart: () => {
        run.startTime = run.codeOutput?.startTime ?? performance.now();
        this.#status.setReport("running", "Simulating…");
      },
      onResult: (result) => this.#handleResult(run, result),
      onDone: () => this.#handleCompletion(run),
      onRefusal: (message) => this.#handleFailure(message, false),
      onFailure: (reason) => this.#handleFailure(python.describeFailure(reason), !getPythonBlockReason()),
    });
  }

  #isCurrentRun(run: Run): boolean {
    return run.settingsJson === this.#requestedJson && run.codeOutput === this.#codeOutput;
  }

  /** `result` may be from the run that `run` replaced. It is drawn too, so that the figure follows a drag. */
  async #handleResult(run: Run, result: Result): Promise<void> {
    const isOwnResult = JSON.stringify(result.settings) === run.settingsJson;
    if (isOwnResult) run.result = { ...result, tables: { ...run.result.tables, ...result.tables } };
    if (run.isRepeat) await this.#figure.activate();
    else {
      this.#finishedJson = "";
      if (isOwnResult && this.#isCurrentRun(run) && performance.now() - run.startTime > PROGRESS_DELAY_MS) {
        this.#status.setReport("running", `Simulating: ${result.note} so far…`);
        this.#status.markProvisional();
      }
      await this.#figure.showResult(result);
    }
    this.#status.recordDraw(isOwnResult && this.#isCurrentRun(run));
  }

  async #handleCompletion(run: Run): Promise<void> {
    const durationMs = performance.now() - run.startTime;
    await (run.isRepeat ? this.#figure.showResult(run.result) : this.#figure.activate());
    if (!this.#isCurrentRun(run) || run.codeOutput?.isRunning || this.#status.state !== "running") return;
    this.#finishedJson = run.settingsJson;
    const duration = formatDuration(durationMs / 1000);
    this.#status.setReport("live", `${run.result.note}, simulated in your browser in ${duration}.`);
    if (run.isRepeat && durationMs < WARMUP_THRESHOLD_MS)
      python.startRun(this.#slug, this.#createRequest("warmup"), SILENT_LISTENER);
  }

  /** Reverts the figure's settings to those of the last result that it has, so that it is consistent. */
  #handleFailure(reason: string, canRetry: boolean): void {
    const shownSettings = this.#figure.result?.settings ?? this.#config.settings;
    const isStale = JSON.stringify(shownSettings) !== this.#requestedJson;
    this.#figure.parameters.setValues(shownSettings);
    this.#status.setStale(isStale);
    const message = `${reason} The figure and the text show an earlier run${isStale ? ", at other settings" : ""}.`;
    this.#status.setReport("error", message, canRetry);
  }
}
