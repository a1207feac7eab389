/** Guards the patches of Vega's dataflow and view. Each is compared with unpatched Vega. */

import type * as Vega from "vega";
import { describe, expect, test, vi } from "vitest";
import { patchCleanThreshold } from "../../src/patches/vega_clean_threshold";
import { runBeforeRender, updateItem } from "../../src/patches/vega_layout_hook";
import { patchRelayLeak } from "../../src/patches/vega_relay_leak";
import { rethrowViewErrors } from "../../src/patches/vega_rethrow_errors";
import { patchTextMetrics } from "../../src/patches/vega_text_metrics";
import { createVega, defineMark, findMark, runView } from "../support/vega";

const unpatchedVega = createVega();
const patchedVega = createVega();
for (const applyPatch of [patchRelayLeak, patchCleanThreshold, patchTextMetrics]) applyPatch(patchedVega);

/** Replaces the two rows of a table five times, and returns the state of a transform that is derived from it. */
async function getStateAfterReplacements(vega: typeof Vega, transformName: "relay" | "filter") {
  const transform = [
    { type: "filter", expr: "datum.x < 0" },
    { type: "formula", as: "y", expr: "datum.x" },
  ];
  const view = await runView(vega, {
    data: [{ name: "rows" }, { name: "derived", source: "rows", transform }],
  });
  for (let round = 0; round < 5; round++) await view.data("rows", [{ x: 1 }, { x: 2 }]).runAsync();
  const operators = Object.values<{ value: object }>(Reflect.get(view, "_runtime").nodes);
  return operators.find((operator) => operator instanceof vega.transforms[transformName])?.value ?? {};
}

test("patchRelayLeak drops the entries that Vega keeps for removed rows", async () => {
  expect(Object.keys(await getStateAfterReplacements(unpatchedVega, "relay"))).toHaveLength(10);
  expect(Object.keys(await getStateAfterReplacements(patchedVega, "relay"))).toHaveLength(2);
});

test("patchCleanThreshold purges the removed rows that Vega keeps in a filter's index", async () => {
  expect(await getStateAfterReplacements(unpatchedVega, "filter")).toMatchObject({ size: 2, empty: 8 });
  expect(await getStateAfterReplacements(patchedVega, "filter")).toMatchObject({ size: 2, empty: 0 });
});

test("patchTextMetrics makes Vega compute a text's bounds from our character widths", async () => {
  const measureWidth = async (vega: typeof Vega) => {
    const view = await runView(vega, {
      marks: [defineMark("label", "text", { text: "'iiii'", fontSize: 100 })],
    });
    const { x1, x2 } = findMark(view, "label").items[0].bounds;
    return x2 - x1;
  };
  expect(await measureWidth(unpatchedVega)).toBeGreaterThan(200);
  expect(await measureWidth(patchedVega)).toBeCloseTo(104);
});

test("rethrowViewErrors rejects a run for an error that Vega only logs", async () => {
  const signals = [
    { name: "input", value: {} },
    { name: "output", update: "input.member" },
  ];
  const logError = vi.spyOn(console, "error").mockImplementation(() => {});
  const [loggingView, throwingView] = await Promise.all(
    [1, 2].map(() => runView(unpatchedVega, { signals })),
  );
  await loggingView.signal("input", null).runAsync();
  expect(logError).toHaveBeenCalledOnce();
  rethrowViewErrors(throwingView);
  await expect(throwingView.signal("input", null).runAsync()).rejects.toThrow(/member/);
});

describe("runBeforeRender", () => {
  async function renderLabels() {
    const container = document.createElement("div");
    const signals = ["position", "unused"].map((name) => ({ name, value: 0 }));
    const marks = [
      defineMark("moving", "text", { x: "position", text: "'moving'" }),
      defineMark("fixed", "text", { x: 0, text: "'fixed'" }),
    ];
    return { container, view: await runView(unpatchedVega, { signals, marks }, container) };
  }

  test("sees the new layout, and has its updateItem rendered in the same run", async () => {
    const { container, view } = await renderLabels();
    runBeforeRender(view, () => {
      updateItem(view, findMark(view, "fixed").items[0], {
        text: `x=${findMark(view, "moving").items[0].x}`,
      });
    });
    await view.signal("position", 7).runAsync();
    expect(container.querySelector(".fixed")?.textContent).toBe("x=7");
  });

  test("is skipped in a run that changes no item", async () => {
    const { view } = await renderLabels();
    const adjustLayout = vi.fn();
    runBeforeRender(view, adjustLayout);
    await view.signal("unused", 7).runAsync();
    expect(adjustLayout).not.toHaveBeenCalled();
  });
});
