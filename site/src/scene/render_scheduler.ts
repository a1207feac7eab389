/**
 * Chooses the charts to draw in a frame. Normally that is all of them. During a drag, the dragged chart is
 * drawn in every frame, and the others share the remaining time in round-robin order.
 */

/** A drag is considered to last this long after its latest move. */
const DRAG_TIMEOUT_MS = 100;
/** During a drag, another chart is started only if the frame's drawing has taken at most this long, */
const FRAME_BUDGET_MS = 3;
/** or if no other chart has been drawn for this long. */
const MAX_DEFERRAL_MS = 40;

export class RenderScheduler<Chart> {
  readonly #requestDraw: () => void;
  #draggedChart?: Chart;
  #lastDragTime = 0;
  /** The one that has waited longest is first. */
  #deferredCharts: Chart[] = [];
  /** When a chart other than the first in a frame was last drawn. */
  #lastSecondaryDrawTime = 0;
  #redrawTimer = 0;

  /** @param requestDraw Called if deferred charts are still waiting after `MAX_DEFERRAL_MS`. */
  constructor(requestDraw: () => void) {
    this.#requestDraw = requestDraw;
  }

  get hasDeferredCharts(): boolean {
    return this.#deferredCharts.length > 0;
  }

  /** Call it at each move of a drag in `chart`. */
  recordDrag(chart: Chart): void {
    this.#draggedChart = chart;
    this.#lastDragTime = performance.now();
  }

  /** Yields the charts to draw now. Draw each before taking the next, since the elapsed time decides. */
  *scheduleCharts(visibleCharts: Chart[]): Generator<Chart> {
    const startTime = performance.now();
    const isDragging = startTime - this.#lastDragTime < DRAG_TIMEOUT_MS;
    const byPriority = [this.#draggedChart as Chart, ...this.#deferredCharts.splice(0), ...visibleCharts];
    const queue = [...new Set(byPriority)].filter((chart) => visibleCharts.includes(chart));
    clearTimeout(this.#redrawTimer);
    for (const [index, chart] of queue.entries()) {
      if (index > 0) {
        const now = performance.now();
        const isOverBudget = now - startTime > FRAME_BUDGET_MS;
        if (isDragging && isOverBudget && now - this.#lastSecondaryDrawTime < MAX_DEFERRAL_MS) {
          this.#deferredCharts = queue.slice(index);
          this.#redrawTimer = setTimeout(this.#requestDraw, MAX_DEFERRAL_MS);
          return;
        }
        this.#lastSecondaryDrawTime = now;
      }
      yield chart;
    }
  }
}
