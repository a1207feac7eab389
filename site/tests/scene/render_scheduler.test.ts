// @vitest-environment node

import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { RenderScheduler } from "../../src/scene/render_scheduler";

const CHARTS = ["a", "b", "c"];
const SLOW_DRAW_MS = 10;

beforeEach(() => {
  vi.useFakeTimers();
  vi.advanceTimersByTime(1000);
});
afterEach(() => void vi.useRealTimers());

/** Returns the charts that one frame draws, when each takes `drawMs`. */
function drawFrame(scheduler: RenderScheduler<string>, drawMs: number): string {
  let drawnCharts = "";
  for (const chart of scheduler.scheduleCharts(CHARTS)) {
    drawnCharts += chart;
    vi.advanceTimersByTime(drawMs);
  }
  return drawnCharts;
}

test("RenderScheduler draws every chart outside a drag, however slow", () => {
  expect(drawFrame(new RenderScheduler(() => {}), SLOW_DRAW_MS)).toBe("abc");
});

test("RenderScheduler draws every chart during a drag if they are fast, the dragged one first", () => {
  const scheduler = new RenderScheduler<string>(() => {});
  scheduler.recordDrag("b");
  expect(drawFrame(scheduler, 1)).toBe("bac");
});

test("RenderScheduler draws the dragged chart in every frame, and slow others in turn", () => {
  const scheduler = new RenderScheduler<string>(() => {});
  const frames = Array.from({ length: 7 }, () => {
    scheduler.recordDrag("b");
    return drawFrame(scheduler, SLOW_DRAW_MS);
  });
  expect(frames).toEqual(["ba", "b", "b", "bc", "b", "b", "ba"]);
});

test("RenderScheduler requests draws until no chart is deferred", () => {
  const requestDraw = vi.fn();
  const scheduler = new RenderScheduler<string>(requestDraw);
  scheduler.recordDrag("b");
  drawFrame(scheduler, SLOW_DRAW_MS);
  expect(scheduler.hasDeferredCharts).toBe(true);
  vi.advanceTimersByTime(100);
  expect(requestDraw).toHaveBeenCalledOnce();
  expect(drawFrame(scheduler, SLOW_DRAW_MS)).toBe("bca");
  expect(scheduler.hasDeferredCharts).toBe(false);
});
