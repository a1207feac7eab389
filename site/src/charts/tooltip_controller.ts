/** Shows a chart's tooltip and highlights its pinned row, by mouse, touch and keyboard. */

import { setText } from "../page/dom";
import { clamp } from "./geometry";
import { findNearestTarget, type HitTarget, listTooltipTargets } from "./hit_testing";
import type { LiveChart } from "./live_chart";
import { ARROW_KEY_DIRECTIONS, createOverlay, getPointerPosition, positionOverlay } from "./overlay";
import type { ChartSpec } from "./types";

// These are in pixels.
const MOUSE_HIT_RADIUS = 12;
const TOUCH_HIT_RADIUS = 24;
const TOOLTIP_GAP = 12;

/** A tooltip goes below a target in this top fraction of the chart, and above any other. */
const TOOLTIP_BELOW_FRACTION = 0.4;
/** The up and down arrows cross all targets in this many presses. */
const LARGE_STEP_COUNT = 20;

/** Whether any mark has a tooltip or can be dragged. A plain Altair chart has no roles to say so. */
function hasInteractiveMarks({ roles, spec }: ChartSpec): boolean {
  const markRoles = Object.values(roles);
  if (!markRoles.length) return JSON.stringify(spec).includes("tooltip");
  return markRoles.some(({ hasTooltip, dragSettings }) => hasTooltip || dragSettings);
}

/** @param content A string, an array of lines, or an object from field names to values. */
function formatTooltip(content: unknown): string {
  const isRecord = content && typeof content === "object" && !Array.isArray(content);
  const lines = isRecord ? Object.entries(content).map((pair) => pair.join(": ")) : [content].flat();
  return lines.filter(Boolean).join("\n");
}

export class TooltipController {
  readonly #chart: LiveChart;
  readonly #requestPin: (key?: string) => void;
  readonly #highlightRing: HTMLElement;
  readonly #tooltip: HTMLElement;
  readonly #pinRings: HTMLElement[] = [];
  #cachedTargets?: HitTarget[];
  #activeTarget?: HitTarget;
  #pinnedKey?: string;
  /** False after focus by a click, when the arrow keys still change the step for a presenter. */
  #hasKeyboardFocus = false;

  /** @param requestPin Asks the figure to pin the row with that key in every panel, or to unpin. */
  constructor(chart: LiveChart, requestPin: (key?: string) => void) {
    this.#chart = chart;
    this.#requestPin = requestPin;
    const { host } = chart;
    this.#highlightRing = createOverlay(chart, "highlight-ring", { hidden: true });
    this.#tooltip = createOverlay(chart, "tooltip", { role: "status" });
    this.#addPointerListeners();
    host.addEventListener("blur", () => this.#showTooltip(undefined));
    host.addEventListener("keydown", (event) => this.#handleKey(event));
    host.addEventListener("focus", () => {
      this.#hasKeyboardFocus = host.matches(":focus-visible");
    });
  }

  /** Moves the tooltip and the pins to their marks. Call it after each draw. */
  updateOverlays(pinnedKey?: string): void {
    const chart = this.#chart;
    const activeTarget = this.#activeTarget;
    this.#cachedTargets = undefined;
    this.#pinnedKey = pinnedKey;
    if (chart.host.role === "img" && hasInteractiveMarks(chart.chartSpec))
      Object.assign(chart.host, {
        role: "group",
        tabIndex: 0,
        ariaRoleDescription: "chart, with marks on the arrow keys",
      });
    this.#drawPins();
    if (!activeTarget) return;
    const { markName, datum } = activeTarget;
    this.#showTooltip(this.#targets.find((target) => target.markName === markName && target.datum === datum));
  }

  /** Computed on demand, since most draws are followed by no pointer event. */
  get #targets(): HitTarget[] {
    const { chartView, chartSpec } = this.#chart;
    this.#cachedTargets ??= chartView ? listTooltipTargets(chartView.view, chartSpec.roles) : [];
    return this.#cachedTargets;
  }

  #addPointerListeners(): void {
    const { container } = this.#chart;
    const findTarget = (event: MouseEvent, radius: number) =>
      findNearestTarget(this.#targets, getPointerPosition(this.#chart, event), radius);
    let clickRadius = MOUSE_HIT_RADIUS;
    container.addEventListener("pointerdown", ({ pointerType }) => {
      clickRadius = pointerType === "mouse" ? MOUSE_HIT_RADIUS : TOUCH_HIT_RADIUS;
    });
    container.addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse")
        this.#showTooltip(event.buttons ? undefined : findTarget(event, MOUSE_HIT_RADIUS));
    });
    container.addEventListener("pointerleave", ({ pointerType }) => {
      if (pointerType === "mouse") this.#showTooltip(undefined);
    });
    container.addEventListener("click", (event) => {
      const target = findTarget(event, clickRadius);
      this.#togglePin(target);
      this.#showTooltip(target);
    });
  }

  #handleKey(event: KeyboardEvent): void {
    const { key } = event;
    if (event.target !== this.#chart.host || (!this.#hasKeyboardFocus && key !== "Escape")) return;
    if (key in ARROW_KEY_DIRECTIONS) this.#moveActiveTarget(ARROW_KEY_DIRECTIONS[key]);
    else if (key === "Enter" || key === " ") this.#togglePin(this.#activeTarget);
    else if (key === "Escape") {
      this.#requestPin(undefined);
      this.#showTooltip(undefined);
    } else return;
    event.preventDefault();
  }

  #togglePin(target?: HitTarget): void {
    this.#requestPin(target?.pinKey === this.#pinnedKey ? undefined : target?.pinKey);
  }

  #drawPins(): void {
    const chart = this.#chart;
    const pinRings = this.#pinRings;
    const pinnedKey = this.#pinnedKey;
    for (const ring of pinRings.splice(0)) ring.remove();
    if (!pinnedKey) return;
    for (const { position } of this.#targets.filter(({ pinKey }) => pinKey === pinnedKey)) {
      const ring = createOverlay(chart, "highlight-ring pin");
      positionOverlay(chart, ring, position);
      pinRings.push(ring);
    }
  }

  /** Steps through the targets from left to right, starting in the middle. Up and down take large steps. */
  #moveActiveTarget([right, up]: number[]): void {
    const targets = [...this.#targets].sort(
      (a, b) => a.position[0] - b.position[0] || b.position[1] - a.position[1],
    );
    const index = this.#activeTarget ? targets.indexOf(this.#activeTarget) : -1;
    const largeStep = Math.ceil(targets.length / LARGE_STEP_COUNT);
    const nextIndex = index < 0 ? Math.floor(targets.length / 2) : index + right + up * largeStep;
    this.#showTooltip(targets[clamp(nextIndex, 0, targets.length - 1)]);
  }

  /** Shows the tooltip of `target`, or hides the tooltip if there is none. */
  async #showTooltip(target: HitTarget | undefined): Promise<void> {
    const chart = this.#chart;
    const tooltip = this.#tooltip;
    const highlightRing = this.#highlightRing;
    this.#activeTarget = target;
    const content =
      target &&
      (target.tooltip ?? (await chart.chartView?.queryMark({ mark: target.markName, datum: target.datum })));
    if (target !== this.#activeTarget) return;
    setText(tooltip, formatTooltip(content));
    highlightRing.hidden = !target || Boolean(target.box);
    if (!target) return;
    positionOverlay(chart, highlightRing, target.position);
    const [xFraction, yFraction] = positionOverlay(chart, tooltip, target.position);
    const shiftY = yFraction > TOOLTIP_BELOW_FRACTION ? `calc(-100% - ${TOOLTIP_GAP}px)` : `${TOOLTIP_GAP}px`;
    // Shifting left by the same fraction of its own width keeps the tooltip within the chart's width.
    tooltip.style.transform = `translate(${-100 * xFraction}%, ${shiftY})`;
  }
}
