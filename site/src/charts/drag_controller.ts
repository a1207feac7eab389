/**
 * Lets the reader change settings by dragging or clicking a chart's marks. Each draggable item gets a handle,
 * which is an ARIA slider. A touch drags only by a handle, so that any other swipe scrolls the page.
 */

import { getElementDatum } from "../patches/vega_element_datum";
import type { Value, Values } from "../runtime/result";
import {
  createMoveHandler,
  createStrokeHandler,
  type SettingsRequestHandler,
  trackPointer,
} from "./drag_gesture";
import { findNearestKnot } from "./freehand_stroke";
import type { Point } from "./geometry";
import { type DraggableItem, findNearestTarget, type HitTarget, listDraggableItems } from "./hit_testing";
import type { LiveChart } from "./live_chart";
import { ARROW_KEY_DIRECTIONS, createOverlay, getPointerPosition, positionOverlay } from "./overlay";

/** The scene's settings, as a DragController needs them. */
export interface DraggableSettings {
  controls: Record<string, { label?: string; min?: number; max?: number; step?: number }>;
  /** Returns a setting's value as the reader sees it, with its unit. */
  formatValue(name: string, value: Value): string;
  requestSettings: SettingsRequestHandler;
}

/** In pixels. */
const LINE_HIT_RADIUS = 9;
const SHIFT_STEP_MULTIPLIER = 10;
/** More steps than any setting has, so that the request is clamped to the setting's limit. */
const STEPS_TO_LIMIT = 1e9;
const KEY_STEP_COUNTS: typeof ARROW_KEY_DIRECTIONS = {
  ...ARROW_KEY_DIRECTIONS,
  Home: [-STEPS_TO_LIMIT, 0],
  End: [STEPS_TO_LIMIT, 0],
};

/** Returns the names of the settings that dragging a target changes, with each "$column" resolved. */
function listSettingNames({ role, datum }: HitTarget): string[] {
  return (role.dragSettings ?? []).map((name) => (name[0] === "$" ? String(datum[name.slice(1)]) : name));
}

export class DragController {
  readonly #chart: LiveChart;
  readonly #settings: DraggableSettings;
  #items: DraggableItem[] = [];
  /** By the index of their item. They outlive a redraw, so that a handle keeps pointer capture and focus. */
  readonly #handleElements: HTMLElement[] = [];
  #values: Values = {};

  constructor(chart: LiveChart, settings: DraggableSettings) {
    this.#chart = chart;
    this.#settings = settings;
    const { container } = chart;
    container.addEventListener("pointermove", (event) => {
      container.classList.toggle("draggable", Boolean(this.#findDragTarget(event)));
    });
    container.addEventListener("pointerdown", (event) => {
      const isPrimaryMouseButton = event.pointerType === "mouse" && !event.button;
      const target = isPrimaryMouseButton && this.#findDragTarget(event);
      if (target) this.#startDrag(container, event, target, [0, 0]);
    });
    container.addEventListener("click", (event) => this.#handleClick(event));
  }

  /** Moves the handles to their marks. Call it after each draw, with the values that were drawn. */
  refresh(values: Values): void {
    const { chartView, chartSpec } = this.#chart;
    const handleElements = this.#handleElements;
    this.#values = values;
    this.#items = chartView ? listDraggableItems(chartView.view, chartSpec.roles) : [];
    while (handleElements.length < this.#items.length)
      handleElements.push(this.#createHandle(handleElements.length));
    for (const [index, element] of handleElements.entries()) {
      const item = this.#items[index];
      element.hidden = !item;
      if (item) this.#updateHandle(element, item);
    }
  }

  /** The knots of the chart's freehand curve, if it has one. */
  get #knots(): HitTarget[] {
    return this.#items.map(({ handle }) => handle).filter(({ role }) => role.isFreehand);
  }

  /** Returns the target that a press moves however far away it is, if the chart has one. */
  #findChartWideTarget(pointer: Point): HitTarget | undefined {
    const item = this.#items.find(({ handle }) => handle.role.dragsFromAnywhere);
    return item?.handle ?? findNearestKnot(this.#knots, pointer);
  }

  #findDragTarget(event: MouseEvent): HitTarget | undefined {
    const pointer = getPointerPosition(this.#chart, event);
    const lineTargets = this.#items.flatMap((item) => item.lineTargets);
    return findNearestTarget(lineTargets, pointer, LINE_HIT_RADIUS) ?? this.#findChartWideTarget(pointer);
  }

  /** Applies the query in the `set` column of the clicked item's row, or else moves the chart-wide target. */
  #handleClick(event: MouseEvent): void {
    const { requestSettings } = this.#settings;
    const query = getElementDatum(event.target)?.set as string | undefined;
    const pointer = getPointerPosition(this.#chart, event);
    const target = this.#findChartWideTarget(pointer);
    if (query) requestSettings(query);
    else if (target) createMoveHandler(this.#chart, target, requestSettings)(pointer);
  }

  #createHandle(index: number): HTMLElement {
    const element = createOverlay(this.#chart, "drag-handle", { role: "slider" });
    element.addEventListener("pointerdown", (event) => {
      const { handle } = this.#items[index];
      const [x, y] = getPointerPosition(this.#chart, event);
      this.#startDrag(element, event, handle, [handle.position[0] - x, handle.position[1] - y]);
    });
    element.addEventListener("keydown", (event) => this.#handleKey(event, index));
    return element;
  }

  #updateHandle(element: HTMLElement, { handle, lineTargets }: DraggableItem): void {
    const { controls, formatValue } = this.#settings;
    const { isFreehand, dragAxes } = handle.role;
    const names = listSettingNames(handle);
    const shapeClass = isFreehand ? "knot" : lineTargets.length ? "on-line" : "";
    positionOverlay(this.#chart, element, handle.position);
    Object.assign(element, {
      className: `drag-handle ${shapeClass} moves-${dragAxes}`,
      // A freehand curve is a single tab stop. The left and right arrows move between its knots.
      tabIndex: isFreehand && handle !== this.#knots[0] ? -1 : 0,
      ariaLabel: names.map((name) => controls[name].label).join(", and "),
      ariaValueMin: controls[names[0]].min,
      ariaValueMax: controls[names[0]].max,
      ariaValueNow: this.#values[names[0]],
      ariaValueText: names.map((name) => formatValue(name, this.#values[name])).join(", "),
    });
  }

  /** Left, right, Home and End change the handle's first setting. Up and down change its last. */
  #handleKey(event: KeyboardEvent, index: number): void {
    const stepCounts = KEY_STEP_COUNTS[event.key];
    if (!stepCounts) return;
    event.preventDefault();
    const [right, up] = stepCounts;
    const { handle } = this.#items[index];
    if (handle.role.isFreehand && Math.abs(right) === 1) {
      this.#handleElements[index + right]?.focus();
      return;
    }
    const name = listSettingNames(handle).at(right ? 0 : -1) as string;
    const stepSize = (this.#settings.controls[name].step ?? 1) * (event.shiftKey ? SHIFT_STEP_MULTIPLIER : 1);
    this.#settings.requestSettings(`${name}=${Number(this.#values[name]) + (right + up) * stepSize}`);
  }

  /** @param offset From the pointer to the target, so that a handle grabbed off centre does not jump. */
  #startDrag(element: HTMLElement, event: PointerEvent, target: HitTarget, offset: Point): void {
    const chart = this.#chart;
    const { requestSettings } = this.#settings;
    const { isFreehand, dragAxes } = target.role;
    const moveTo = isFreehand
      ? createStrokeHandler(chart, this.#knots, getPointerPosition(chart, event), requestSettings)
      : createMoveHandler(chart, target, requestSettings);
    const [offsetX, offsetY] = isFreehand ? [0, 0] : offset;
    trackPointer(chart, element, event, dragAxes, ([x, y]) => moveTo([x + offsetX, y + offsetY]));
  }
}
