// @vitest-environment node

/** Tests of label placement and overflow counts, through a ChartView with a plot of 200 by 100 pixels. */

import { describe, expect, test } from "vitest";
import { ChartView } from "../../src/charts/chart_view";
import type { Box } from "../../src/charts/geometry";
import { isVisible, type MarkItem } from "../../src/charts/scenegraph";
import { estimateTextSize } from "../../src/charts/text_metrics";
import type { LabelPlacement, MarkRoles } from "../../src/charts/types";
import type { Table } from "../../src/runtime/result";
import { createSampler } from "../support/seeded_values";
import { createVega, defineChart, defineMark, findMark } from "../support/vega";

const vega = createVega();
const TEXT_STYLE = { fontSize: 10, align: "'center'", baseline: "'middle'" };
const ROW_POSITION = { x: "datum.x", y: "datum.y" };

/** Returns a function that draws the chart for a table named "rows", and returns one mark's items. */
function createChart(marks: object[], roles: MarkRoles) {
  const chartSpec = defineChart(marks, roles, { tables: ["rows"] });
  const chartView = new ChartView(vega, chartSpec, false, {}, { tables: {}, readouts: {} });
  return async (rows: Table, markName = "labels") => {
    await chartView.draw({}, { tables: { rows }, readouts: {} });
    return findMark(chartView.view, markName).items;
  };
}

/** Returns a chart with one label per row, each 19.6 by 10 pixels. */
function createLabelChart(placement: LabelPlacement, otherMarks: object[] = [], otherRoles: MarkRoles = {}) {
  const labels = defineMark("labels", "text", { ...ROW_POSITION, ...TEXT_STYLE, text: "'aaaa'" }, "rows");
  return createChart([...otherMarks, labels], { ...otherRoles, labels: { placement } });
}

/** Returns the box that a label occupies, given the offsets and the alignment that the layout chose. */
function getLabelBox(item: MarkItem): Box {
  const [width, height] = estimateTextSize(item);
  const x1 = item.x + (item.dx ?? 0) - width * ({ center: 0.5, right: 1 }[item.align ?? ""] ?? 0);
  const y1 = item.y + (item.dy ?? 0) - height / 2;
  return { x1, y1, x2: x1 + width, y2: y1 + height };
}

const hasOverlap = (a: Box, b: Box) => a.x1 < b.x2 && b.x1 < a.x2 && a.y1 < b.y2 && b.y1 < a.y2;

describe("placeLabels", () => {
  test.each([
    ["above", { align: "center", dx: 0, dy: -12 }],
    ["below", { align: "center", dx: 0, dy: 12 }],
    ["right", { align: "left", dx: expect.closeTo(7), dy: 0 }],
    ["left", { align: "right", dx: expect.closeTo(-7), dy: 0 }],
  ])("puts a label %s its point when there is room", async (side, expected) => {
    expect(await createLabelChart({ side, gap: 7 })({ x: [100], y: [50] })).toMatchObject([expected]);
  });

  test.each([
    ["line", defineMark("line", "rule", { x: 0, x2: 200, y: 38, y2: 38 })],
    ["dot", defineMark("dot", "symbol", { x: 100, y: 36, size: 400 })],
    ["text", defineMark("title", "text", { x: 100, y: 38, ...TEXT_STYLE, text: "'aaaaaaaa'" })],
  ])("moves a label to the opposite side to avoid a %s", async (_, obstacle) => {
    const [label] = await createLabelChart({ side: "above", gap: 7 }, [obstacle])({ x: [100], y: [50] });
    expect(label.dy).toBe(12);
  });

  test.each([
    ["a gridline", { stroke: "'var(--grid)'" }],
    ["an invisible line", { opacity: 0 }],
  ])("lets a label cover %s", async (_, style) => {
    const line = defineMark("line", "rule", { x: 0, x2: 200, y: 38, y2: 38, ...style });
    const [label] = await createLabelChart({ side: "above", gap: 7 }, [line])({ x: [100], y: [50] });
    expect(label.dy).toBe(-12);
  });

  test("keeps labels at random points inside the chart and apart", async () => {
    const { drawUniform } = createSampler(5);
    const drawChart = createLabelChart({ side: "above" });
    const drawColumn = (max: number) => Array.from({ length: 5 }, () => drawUniform(0, max));
    for (let trial = 0; trial < 40; trial++) {
      const boxes = (await drawChart({ x: drawColumn(200), y: drawColumn(100) })).map(getLabelBox);
      expect(boxes).toHaveLength(5);
      for (const [index, box] of boxes.entries()) {
        expect(Math.min(box.x1, box.y1, 200 - box.x2, 100 - box.y2)).toBeGreaterThan(-1e-9);
        expect(boxes.slice(0, index).filter((earlierBox) => hasOverlap(box, earlierBox))).toEqual([]);
      }
    }
  });

  test("stacks labels in a corner, and lines legend entries up leftwards", async () => {
    const rows = { x: [200, 200], y: [10, 10] };
    const [first, second] = (await createLabelChart({ corner: "top right" })(rows)).map(getLabelBox);
    expect([first.x2, first.y1, second.x2, second.y1]).toEqual(
      [196, 14, 196, 26].map((x) => expect.closeTo(x)),
    );
    const [right, left] = (await createLabelChart({ corner: "legend" })(rows)).map(getLabelBox);
    expect(left.y1).toBe(right.y1);
    expect(right.x1 - left.x2).toBeGreaterThanOrEqual(12);
  });

  test("adds one arrow to a label whose point is off the axis, and removes it on return", async () => {
    const drawChart = createLabelChart({ inDataUnits: true });
    const texts = [];
    for (const x of [500, 600, -50, 100]) texts.push((await drawChart({ x: [x], y: [50] }))[0].text);
    expect(texts).toEqual([["aaaa\u00a0→"], ["aaaa\u00a0→"], ["←\u00a0aaaa"], ["aaaa"]]);
  });

  test("follows a line, and blanks the label while the line is outside the plot", async () => {
    const line = defineMark("line", "rule", { x: 0, x2: 200, y: "datum.y", y2: "datum.y" }, "rows");
    const label = defineMark("labels", "text", { x: 0, y: 0, ...TEXT_STYLE, text: "'aaaa'" });
    const drawChart = createChart([line, label], {
      labels: { placement: { alongMark: "line", lineFraction: 0.5 } },
    });
    expect(await drawChart({ y: [50] })).toMatchObject([{ text: "aaaa", dx: expect.closeTo(100), dy: 41 }]);
    expect(await drawChart({ y: [500] })).toMatchObject([{ text: "" }]);
    expect(await drawChart({ y: [70] })).toMatchObject([{ text: "aaaa", dy: 61 }]);
  });

  test("extends a leader line to the edge of its label", async () => {
    const leader = defineMark("leader", "rule", { ...ROW_POSITION, x2: "datum.x", y2: "datum.y" }, "rows");
    const drawChart = createLabelChart({ gap: 30, leaderMark: "leader" }, [leader], {
      leader: { isLeader: true },
    });
    expect(await drawChart({ x: [100], y: [80] }, "leader")).toMatchObject([{ x2: 100, y2: 52 }]);
  });
});

test("updateOverflowCounts hides and counts the dots beyond each edge, until they return", async () => {
  const dots = defineMark("dots", "symbol", { ...ROW_POSITION, opacity: 1 }, "rows");
  const counts = defineMark("overflow_counts_marks", "text", { x: 0, y: 0 }, "edges");
  const chartSpec = defineChart(
    [dots, counts],
    { dots: { countsOverflow: true } },
    { tables: ["rows", "edges"] },
  );
  const chartView = new ChartView(vega, chartSpec, false, {}, { tables: {}, readouts: {} });
  const edges = { edge: [0, 1, 2, 3] };
  const drawDots = async (x: number[], y: number[]) => {
    const { view } = await chartView.draw({}, { tables: { rows: { x, y }, edges }, readouts: {} });
    const texts = findMark(view, "overflow_counts_marks").items.map(({ text }) => text);
    return [findMark(view, "dots").items.filter(isVisible).length, ...texts];
  };
  expect(await drawDots([-5, -9, 200, 205, 50], [50, 50, 50, 50, 120])).toEqual([1, "← 2", "1 →", "", "↓ 1"]);
  expect(await drawDots([5, -9, 200, 195, 50], [50, 50, 50, 50, -1])).toEqual([3, "← 1", "", "↑ 1", ""]);
});
