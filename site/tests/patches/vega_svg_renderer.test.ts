/** Guards the patches of Vega's SVG renderer. Each is compared with the unpatched renderer. */

import type * as Vega from "vega";
import { describe, expect, test, vi } from "vitest";
import { getElementDatum } from "../../src/patches/vega_element_datum";
import { patchHiddenMarks } from "../../src/patches/vega_hidden_marks";
import { patchPathMerging } from "../../src/patches/vega_path_merging";
import { patchSvgDefs } from "../../src/patches/vega_svg_defs";
import { createSampler } from "../support/seeded_values";
import { createVega, defineMark, findMark, runView } from "../support/vega";

const unpatchedVega = createVega();
const patchedVega = createVega();
for (const applyPatch of [patchSvgDefs, patchPathMerging, patchHiddenMarks]) applyPatch(patchedVega);

const createRows = (count: number, row = {}) => Array.from({ length: count }, (_, x) => ({ x, ...row }));

/** Renders one clipped mark, whose items depend on the signals `shift` and `alpha`. */
async function renderMark(vega: typeof Vega, values: object[], style = {}, type = "symbol") {
  const container = document.body.appendChild(document.createElement("div"));
  const defaults = { x: "datum.x + shift", y: 5, size: 16, opacity: "alpha", fill: "'red'" };
  const spec = {
    signals: [
      { name: "shift", value: 0 },
      { name: "alpha", value: 1 },
    ],
    data: [{ name: "rows", values }],
    marks: [{ ...defineMark("dots", type, { ...defaults, ...style }, "rows"), clip: true }],
  };
  const view = await runView(vega, spec, container);
  const listElements = () => [...container.querySelectorAll(".dots > *")];
  const joinPaths = () =>
    listElements()
      .map((element) => element.getAttribute("d"))
      .join("");
  return { view, container, listElements, joinPaths };
}

describe("patchPathMerging", () => {
  test("draws 30 opaque dots as one path of circles, where Vega draws 30 elements", async () => {
    expect((await renderMark(unpatchedVega, createRows(30))).listElements()).toHaveLength(30);
    const { view, listElements, joinPaths } = await renderMark(patchedVega, createRows(30));
    expect(listElements().map((element) => element.getAttribute("fill"))).toEqual(["red"]);
    expect(joinPaths()).toMatch(/^M2,5a2,2,0,1,1,-4,0a2,2,0,1,1,4,0M3,5a/);
    expect(findMark(view, "dots")).toMatchObject({ marktype: "symbol", items: { length: 30 } });
  });

  test("draws rules as line segments", async () => {
    const style = { y2: 9, fill: "null", stroke: "'blue'" };
    const { listElements, joinPaths } = await renderMark(patchedVega, createRows(30), style, "rule");
    expect(listElements().map((element) => element.getAttribute("stroke"))).toEqual(["blue"]);
    expect(joinPaths()).toMatch(/^M0,5L0,9M1,5L1,9/);
  });

  test("spreads translucent dots over six paths, so that overlaps darken", async () => {
    const { listElements } = await renderMark(patchedVega, createRows(60), {
      opacity: 0.5,
      fillOpacity: 0.5,
    });
    expect(listElements().map((element) => element.getAttribute("fill-opacity"))).toEqual(
      Array(6).fill("0.25"),
    );
  });

  test.each([
    ["sparse", createRows(29), {}],
    ["clickable", createRows(30, { set: "n=1" }), {}],
    ["outlined", createRows(30), { stroke: "'white'" }],
    ["square", createRows(30), { shape: "'square'" }],
  ])("keeps one element per dot in a %s mark", async (_, rows, style) => {
    expect((await renderMark(patchedVega, rows, style)).listElements()).toHaveLength(rows.length);
  });

  test("updates the same element when the dots move", async () => {
    const { view, listElements, joinPaths } = await renderMark(patchedVega, createRows(30));
    const [element] = listElements();
    await view.signal("shift", 10).runAsync();
    expect(listElements()[0]).toBe(element);
    expect(joinPaths()).toMatch(/^M12,5a/);
  });

  test("draws each visible dot once, through random changes of count, position and opacity", async () => {
    const { drawChoice } = createSampler(8);
    const { view, joinPaths } = await renderMark(patchedVega, []);
    let count = 0;
    for (let change = 0; change < 40; change++) {
      if (drawChoice([true, false])) {
        count = drawChoice([0, 3, 29, 30, 125]);
        view.data("rows", createRows(count));
      }
      const alpha = drawChoice([0, 0.5, 1]);
      await view.signal("alpha", alpha).signal("shift", change).runAsync();
      expect(joinPaths().split("M").length - 1).toBe(alpha ? count : 0);
    }
  });
});

test("patchHiddenMarks removes the elements that Vega keeps at opacity 0, and restores them", async () => {
  const countElements = async (vega: typeof Vega) => {
    const { view, listElements } = await renderMark(vega, createRows(3));
    const counts = [];
    for (const alpha of [0, 0.5]) {
      await view.signal("alpha", alpha).runAsync();
      counts.push(listElements().length);
    }
    return counts;
  };
  expect(await countElements(unpatchedVega)).toEqual([3, 3]);
  expect(await countElements(patchedVega)).toEqual([0, 3]);
});

describe("patchSvgDefs", () => {
  test("skips the rewrite of an unchanged clip path that Vega does in every frame", async () => {
    const hasRewrite = async (vega: typeof Vega) => {
      const { view, container } = await renderMark(vega, createRows(3));
      const setAttribute = vi.spyOn(container.querySelector("defs rect") as Element, "setAttribute");
      await view.signal("shift", 10).runAsync();
      return setAttribute.mock.calls.length > 0;
    };
    expect(await hasRewrite(unpatchedVega)).toBe(true);
    expect(await hasRewrite(patchedVega)).toBe(false);
  });

  test("rewrites a clip path that has changed", async () => {
    const { view, container } = await renderMark(patchedVega, createRows(3));
    await view.width(150).runAsync();
    expect(container.querySelector("defs rect")?.getAttribute("width")).toBe("150");
  });
});

test("getElementDatum returns the row of a rendered element, and nothing for any other", async () => {
  const { container, listElements } = await renderMark(unpatchedVega, createRows(3));
  expect(getElementDatum(listElements()[2])?.x).toBe(2);
  expect(getElementDatum(container)).toBeUndefined();
});
