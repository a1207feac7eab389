// @vitest-environment node

import { describe, expect, test } from "vitest";
import { startStroke } from "../../src/charts/freehand_stroke";
import type { Point } from "../../src/charts/geometry";
import {
  findNearestTarget,
  type HitTarget,
  listDraggableItems,
  listTooltipTargets,
} from "../../src/charts/hit_testing";
import { createSampler } from "../support/seeded_values";
import { createVega, defineMark, runView } from "../support/vega";

const vega = createVega();
const ROW_POSITION = { x: "datum.x", y: "datum.y" };

function createTarget(position: Point, properties: Partial<HitTarget> = {}): HitTarget {
  return { position, role: {}, datum: {}, pinKey: "rows 0", ...properties };
}

const runMarks = (values: object[], ...marks: object[]) =>
  runView(vega, { data: [{ name: "rows", values }], marks });

describe("findNearestTarget", () => {
  test("prefers a dot to a line through it and to a bar beneath it", () => {
    const bar = createTarget([50, 50], { box: { x1: 0, y1: 0, x2: 100, y2: 100 } });
    const vertex = createTarget([50, 50], { pinKey: undefined });
    const dot = createTarget([51, 50]);
    expect(findNearestTarget([bar, vertex, dot], [50, 50], 12)).toBe(dot);
    expect(findNearestTarget([bar, vertex], [50, 50], 12)).toBe(vertex);
    expect(findNearestTarget([bar, vertex, dot], [5, 95], 12)).toBe(bar);
  });

  test("agrees with sorting random dots by distance, within the radius", () => {
    const { drawUniform } = createSampler(6);
    const drawPoint = (): Point => [drawUniform(0, 100), drawUniform(0, 100)];
    const dots = Array.from({ length: 20 }, () => createTarget(drawPoint()));
    for (let trial = 0; trial < 100; trial++) {
      const [x, y] = drawPoint();
      const computeSquaredDistance = ({ position }: HitTarget) =>
        (position[0] - x) ** 2 + (position[1] - y) ** 2;
      const inRange = dots.filter((dot) => computeSquaredDistance(dot) < 144);
      const [expected] = inRange.sort((a, b) => computeSquaredDistance(a) - computeSquaredDistance(b));
      expect(findNearestTarget(dots, [x, y], 12)).toBe(expected);
    }
  });
});

describe("listTooltipTargets", () => {
  test("keys visible dots by row or by column, and gives a line's vertices no key", async () => {
    const view = await runMarks(
      [
        { _row: 4, week: 9, x: 10, y: 20, opacity: 1 },
        { _row: 5, week: 8, x: 30, y: 40, opacity: 0 },
      ],
      ...["symbol", "symbol", "line", "symbol"].map((type, index) =>
        defineMark(`m${index}`, type, { ...ROW_POSITION, opacity: "datum.opacity" }, "rows"),
      ),
    );
    const role = { hasTooltip: true, table: "rows" };
    const targets = listTooltipTargets(view, { m0: role, m1: { ...role, keyColumn: "week" }, m2: role });
    expect(targets.map(({ markName, pinKey }) => [markName, pinKey])).toEqual([
      ["m0", "rows 4"],
      ["m1", "week 9"],
      ["m2", undefined],
    ]);
  });

  test("spreads a stack's members along its rule, in order of their estimates", async () => {
    const members = [0.3, 0.1, 0.2].map((estimate, run) => ({ estimate, run }));
    const view = await runMarks([{ members }], defineMark("stack", "rule", { x: 5, y: 90, y2: 70 }, "rows"));
    expect(listTooltipTargets(view, { stack: { hasTooltip: true, keyColumn: "run" } })).toMatchObject([
      { position: [5, 90], pinKey: "run 1" },
      { position: [5, 80], pinKey: "run 2" },
      { position: [5, 70], pinKey: "run 0" },
    ]);
  });

  test("offsets a bar with its own tooltip by the origin of its group", async () => {
    const bar = defineMark("bar", "rect", { x: 0, x2: 10, y: 0, y2: 20, tooltip: "'Ten'" });
    const view = await runMarks([], { ...defineMark("facet", "group", { x: 100, y: 5 }), marks: [bar] });
    expect(listTooltipTargets(view, {})).toMatchObject([
      { position: [105, 15], box: { x1: 100, x2: 110, y1: 5, y2: 25 }, tooltip: "Ten" },
    ]);
  });
});

test("listDraggableItems puts a line's handle on its visible part, and omits a line outside the plot", async () => {
  const view = await runMarks(
    [],
    defineMark("inside", "rule", { x: -200, x2: 400, y: 50, y2: 50 }),
    defineMark("outside", "rule", { x: 0, x2: 200, y: 150, y2: 150 }),
    defineMark("dot", "symbol", { x: 7, y: 8 }),
  );
  const role = { dragSettings: ["theta"], handleFraction: 0.75 };
  const items = listDraggableItems(view, { inside: role, outside: role, dot: role });
  expect(items.map(({ handle, lineTargets }) => [...handle.position, lineTargets.length])).toEqual([
    [expect.closeTo(150), 50, 101],
    [7, 8, 0],
  ]);
});

describe("startStroke", () => {
  const knots = [0, 10, 20, 30].map((x) => createTarget([x, 0]));

  /** Returns, for each segment of a stroke, the height given to each knot that moves, by the knot's x. */
  function traceStroke(start: Point, ...points: Point[]) {
    const extendStroke = startStroke(knots, start);
    return points.map((point) =>
      Object.fromEntries(extendStroke(point).map(({ knot, position }) => [knot.position[0], position[1]])),
    );
  }

  test("moves the first knot, every crossed knot and the nearest knot in one fast segment", () => {
    expect(traceStroke([2, 2], [28, 28])).toEqual([{ 0: 2, 10: 10, 20: 20, 30: 28 }]);
  });

  test("leaves a knot where it was crossed, except for the first", () => {
    expect(traceStroke([8, 0], [12, 4], [13, 9], [21, 9], [22, 50])).toEqual([
      { 10: 2 },
      { 10: 9 },
      { 20: 9 },
      {},
    ]);
  });
});
