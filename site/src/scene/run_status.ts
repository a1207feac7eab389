/** Shows how a scene's run is going: in its status line, and in the attributes that CSS and scripts read. */

import { queryRequired, setText } from "../page/dom";
import { addStallListener, isStalled, STALL_MESSAGE } from "../runtime/downloads";

/** "static" is a result from the build, and "live" a finished run in this browser. */
type RunState = "static" | "loading" | "running" | "live" | "error";

interface StatusReport {
  state: RunState;
  message: string;
  canRetry: boolean;
}

/** A stale figure fades once it has not been redrawn for this long. */
const LAG_DELAY_MS = 250;
const STALL_REPORT: StatusReport = { state: "error", message: STALL_MESSAGE, canRetry: true };

export class RunStatus {
  readonly #root: HTMLElement;
  readonly #isAwaitingCode: () => boolean;
  /** The latest report. A stalled download is shown in its place until the stall ends. */
  #report: StatusReport;
  readonly #messageElement: HTMLElement;
  #lagTimer = 0;

  /** @param isAwaitingCode Whether the lab is waiting for the first output of the reader's code. */
  constructor(root: HTMLElement, isAwaitingCode: () => boolean) {
    this.#root = root;
    this.#isAwaitingCode = isAwaitingCode;
    this.#messageElement = queryRequired(root, ".status span");
    this.#report = { state: "static", message: this.#messageElement.textContent ?? "", canRetry: false };
    addStallListener(() => this.#renderReport());
  }

  /** The state of the latest report. */
  get state(): RunState {
    return this.#report.state;
  }

  /** The state that the page shows, which is "error" during a stall. */
  get displayedState(): RunState {
    return this.#root.dataset.state as RunState;
  }

  /** Whether the figure shows a result for other settings than the requested ones. */
  get isStale(): boolean {
    return this.#root.hasAttribute("data-stale");
  }

  setReport(state: RunState, message: string, canRetry = state === "error"): void {
    this.#report = { state, message, canRetry };
    this.#root.removeAttribute("data-provisional");
    this.#renderReport();
  }

  /** Fades the numbers, as those of an unfinished run, until the next report. */
  markProvisional(): void {
    this.#root.toggleAttribute("data-provisional", true);
  }

  /**
   * The fade is timed here, since a CSS delay would start an animation on every number at each move of
   * a drag.
   */
  setStale(isStale: boolean): void {
    this.#root.toggleAttribute("data-stale", isStale);
    if (isStale) {
      this.#lagTimer ||= setTimeout(() => this.#root.toggleAttribute("data-lagging", true), LAG_DELAY_MS);
      return;
    }
    clearTimeout(this.#lagTimer);
    this.#lagTimer = 0;
    this.#root.removeAttribute("data-lagging");
  }

  /** Call it when a result has been drawn. Even an outdated one restarts the delay before the fade. */
  recordDraw(isUpToDate: boolean): void {
    const isStillStale = !isUpToDate && this.isStale;
    this.setStale(false);
    this.setStale(isStillStale);
  }

  /**
   * Whether the scene needs a download: Python, its charts, its editor, or the library for the
   * reader's code.
   */
  #isAwaitingDownload(): boolean {
    const isLoading = this.state === "loading" || this.#root.matches("[data-busy], :has(.drafts[inert])");
    return this.#isAwaitingCode() || isLoading;
  }

  #renderReport(): void {
    const { state, message, canRetry } =
      isStalled() && this.#isAwaitingDownload() ? STALL_REPORT : this.#report;
    this.#root.dataset.state = state;
    // A screen reader announces only a finished run or a failure.
    this.#messageElement.ariaBusy = String(state === "loading" || state === "running");
    setText(this.#messageElement, message);
    queryRequired(this.#root, ".retry").hidden = !canRetry;
  }
}
