/**
 * Tests of a chart in the page with its tooltip and drag controllers. Client and plot coordinates are
 * equal.
 */

import { describe, expect, test, vi } from "vitest";
import { DragController } from "../../src/charts/drag_controller";
import { LiveChart } from "../../src/charts/live_chart";
import { TooltipController } from "../../src/charts/tooltip_controller";
import type { ChartSpec, MarkRole } from "../../src/charts/types";
import { queryRequired } from "../../src/page/dom";
import { createVega, defineChart, defineMark, findMark } from "../support/vega";

vi.mock("../../src/runtime/assets", () => ({ loadAsset: async () => vega }));

const vega = createVega();
const ROWS = { x: [20, 100, 180], y: [50, 50, 50], set: ["n=1", "n=2", "n=3"] };
const DATA = { tables: { rows: ROWS }, readouts: {} };
const VALUES = { theta: 5, level: 0.5 };
const DOTS = defineMark("dots", "symbol", { x: "datum.x", y: "datum.y" }, "rows");

/** Waits for the pending mark queries, which take only microtasks. */
const flushPromises = () => new Promise((resolve) => setTimeout(resolve));

async function mountChart(chartSpec: ChartSpec): Promise<LiveChart> {
  document.body.innerHTML = '<div role="img"></div>';
  const chart = new LiveChart(queryRequired(document.body, "div"), chartSpec);
  chart.container.getBoundingClientRect = () => new DOMRect(0, 0, 200, 100);
  await chart.draw(VALUES, DATA, 680);
  return chart;
}

async function sendPointer(target: Element, type: string, x: number, y: number, pointerType = "mouse") {
  target.dispatchEvent(new PointerEvent(type, { clientX: x, clientY: y, pointerType, bubbles: true }));
  await flushPromises();
}

async function pressKey(target: Element, key: string, shiftKey = false): Promise<void> {
  target.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey }));
  await flushPromises();
}

describe("LiveChart", () => {
  test("switches to the narrow layout when the width changes", async () => {
    const chart = await mountChart(defineChart([DOTS], {}, { tables: ["rows"] }));
    chart.host.style.setProperty("--narrow", "1");
    await chart.draw(VALUES, DATA, 328);
    expect([...chart.host.querySelectorAll("svg")].map((svg) => svg.getAttribute("width"))).toEqual(["100"]);
  });

  test("keeps the items of a table whose length is unchanged, and follows one that shrinks", async () => {
    const chart = await mountChart(defineChart([DOTS], {}, { tables: ["rows"] }));
    const drawRows = async (x: number[]) => {
      await chart.draw(VALUES, { tables: { rows: { x, y: x } }, readouts: {} }, 680);
      return [...findMark(chart.chartView?.view as never, "dots").items];
    };
    const [firstItem] = await drawRows([1, 2, 3]);
    expect(await drawRows([4, 5, 6])).toMatchObject([{ x: 4 }, { x: 5 }, { x: 6 }]);
    expect(firstItem.x).toBe(4);
    expect(await drawRows([7])).toMatchObject([{ x: 7 }]);
  });
});

describe("TooltipController", () => {
  async function mountTooltips() {
    const options = { tables: ["rows"], queryResult: "['Row ' + mark_query.datum._row, '', 'Dot']" };
    const chart = await mountChart(
      defineChart([DOTS], { dots: { hasTooltip: true, table: "rows" } }, options),
    );
    const controller: TooltipController = new TooltipController(chart, (key) =>
      controller.updateOverlays(key),
    );
    controller.updateOverlays();
    const getText = () => queryRequired(chart.host, ".tooltip").textContent;
    const listPins = () =>
      [...chart.host.querySelectorAll<HTMLElement>(".pin")].map(({ style }) => style.left);
    return { chart, getText, listPins };
  }

  test("shows the tooltip of the dot under the mouse, until the mouse leaves", async () => {
    const { chart, getText } = await mountTooltips();
    await sendPointer(chart.container, "pointermove", 105, 55);
    expect(getText()).toBe("Row 1\nDot");
    await sendPointer(chart.container, "pointerleave", 300, 0);
    expect(getText()).toBe("");
  });

  test.each([
    ["mouse", []],
    ["touch", ["50%"]],
  ])("pins from 20 pixels away by %s: %j", async (pointerType, expectedPins) => {
    const { chart, listPins } = await mountTooltips();
    for (const type of ["pointerdown", "click"])
      await sendPointer(chart.container, type, 120, 50, pointerType);
    expect(listPins()).toEqual(expectedPins);
  });

  test("moves by the arrows from the middle dot, pins by Enter and clears by Escape", async () => {
    const { chart, getText, listPins } = await mountTooltips();
    chart.host.focus();
    for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "Enter"]) await pressKey(chart.host, key);
    expect([chart.host.role, getText(), listPins()]).toEqual(["group", "Row 2\nDot", ["90%"]]);
    await pressKey(chart.host, "Escape");
    expect([getText(), listPins()]).toEqual(["", []]);
  });
});

describe("DragController", () => {
  /** Mounts a chart with a draggable dot at (100, 50), whose x is `theta` and whose y is `level`. */
  async function mountDrag(role: MarkRole = {}) {
    const dot = defineMark("dot", "symbol", { x: "scale('x', theta)", y: "scale('y', level)" });
    const roles = { dot: { dragSettings: ["theta", "level"], dragAxes: "xy", ...role } };
    const options = { tables: ["rows"], queryResult: "[['theta', mark_query.x], ['level', mark_query.y]]" };
    const chart = await mountChart(defineChart([DOTS, dot], roles, options));
    const queries: string[] = [];
    new DragController(chart, {
      controls: {
        theta: { label: "Effect", min: 0, max: 10, step: 1 },
        level: { label: "Level", step: 0.25 },
      },
      formatValue: (_, value) => String(value),
      requestSettings: (query) => queries.push(query),
    }).refresh(VALUES);
    return { chart, queries, handle: queryRequired(chart.host, ".drag-handle") };
  }

  test("converts a drag to data units, allowing for where the handle was grabbed, until release", async () => {
    const { handle, queries } = await mountDrag();
    await sendPointer(handle, "pointerdown", 104, 53);
    await sendPointer(handle, "pointermove", 154, 28);
    await sendPointer(handle, "lostpointercapture", 154, 28);
    await sendPointer(handle, "pointermove", 0, 0);
    expect(queries).toEqual(["theta=7.5&level=0.75"]);
  });

  test("keeps the scales of the drag's start while the axis changes", async () => {
    const { chart, handle, queries } = await mountDrag();
    await sendPointer(handle, "pointerdown", 100, 50);
    chart.chartView?.view.scale("x").domain([0, 1000]);
    await sendPointer(handle, "pointermove", 150, 50);
    expect(queries).toEqual(["theta=7.5&level=0.5"]);
  });

  test("ignores a vertical swipe on a horizontal handle, but follows a sideways one", async () => {
    const { handle, queries } = await mountDrag({ dragAxes: "x" });
    await sendPointer(handle, "pointerdown", 100, 50, "touch");
    await sendPointer(handle, "pointermove", 110, 20, "touch");
    expect(queries).toEqual([]);
    await sendPointer(handle, "pointermove", 150, 50, "touch");
    expect(queries).toEqual(["theta=7.5&level=0.5"]);
  });

  test.each([
    ["ArrowRight", false, "theta=6"],
    ["ArrowLeft", true, "theta=-5"],
    ["ArrowDown", false, "level=0.25"],
    ["Home", false, "theta=-999999995"],
  ])("turns %s with shiftKey %s into %s", async (key, shiftKey, expectedQuery) => {
    const { handle, queries } = await mountDrag();
    await pressKey(handle, key, shiftKey);
    expect(queries).toEqual([expectedQuery]);
  });

  test("applies a clicked row's `set`, and otherwise moves a mark that drags from anywhere", async () => {
    const { chart, queries } = await mountDrag({ dragsFromAnywhere: true });
    await sendPointer(queryRequired(chart.container, ".dots path"), "click", 20, 50);
    await sendPointer(chart.container, "click", 50, 0);
    expect(queries).toEqual(["n=1", "theta=2.5&level=1"]);
  });
});
