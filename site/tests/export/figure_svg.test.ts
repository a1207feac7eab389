// @vitest-environment node

import { describe, expect, test } from "vitest";
import { renderFigureSvg } from "../../src/export/figure_svg";
import { renderStaticChart } from "../../src/export/static_chart";
import { layOutParagraph } from "../../src/export/svg_layout";
import type { SceneAsset } from "../../src/scene/types";
import { createResult } from "../support/scene_config";
import { createVega, defineChart, defineMark } from "../support/vega";

const vega = createVega();

/** Returns a chart with one text item, which reads "Truth" and `theta` unless `properties` overrides that. */
function defineTextChart(properties = {}) {
  const defaults = { x: 10, y: 10, text: "'Truth ' + theta", fill: "'var(--target)'" };
  return defineChart([defineMark("label", "text", { ...defaults, ...properties })], {});
}

describe("renderFigureSvg", () => {
  const asset = {
    panels: {
      chart: { kind: "chart", chartSpec: defineTextChart() },
      tiles: { kind: "tiles", tiles: { slope: ["Against {slope}", "target"] } },
      verdict: { kind: "words" },
    },
  } as unknown as SceneAsset;
  const snapshot = {
    title: "A < B & C",
    show: ["chart", "tiles", "verdict"],
    values: { theta: 1.25 },
    result: createResult(
      {},
      { fragments: { verdict: '<p>It&#x27;s <b class="target">fine</b></p><p>Next</p>' } },
    ),
  };
  const palette = `--target: var(--light, #00f) var(--dark, #88f); --paper: var(--light, #fed) var(--dark, #111);`;

  test("writes the title and each kind of panel as text, in order", async () => {
    const svg = await renderFigureSvg(vega, asset, snapshot);
    const lines = [...svg.matchAll(/<text[^>]*>(.*?)<\/text>/g)].map(([, line]) =>
      line.replace(/<[^>]*>/g, ""),
    );
    expect(lines).toEqual(["A &#60; B &#38; C", "Truth 1.25", "1.50", "Against 1.50", "It's fine", "Next"]);
    expect(svg).toContain("var(--target)");
  });

  test.each([
    [false, "#00f", "#fff"],
    [true, "#88f", "#111"],
  ])("with dark %s, inlines the colours as %s on %s", async (dark, target, paper) => {
    const svg = await renderFigureSvg(vega, asset, snapshot, { palette, fonts: "", dark });
    expect(svg).not.toContain("var(");
    expect(svg).toContain(`<tspan fill="${target}"`);
    expect(svg).toContain(`fill="${paper}"/>`);
  });
});

test("layOutParagraph wraps between words, but not before bare punctuation", () => {
  const spans = [{ text: "aaaa aaaa aaaa" }, { text: "." }];
  const { svg, height } = layOutParagraph(spans, 20, { fontSize: 10 });
  expect([...svg.matchAll(/>([^<]+)</g)].map(([, line]) => line)).toEqual(["aaaa ", "aaaa ", "aaaa."]);
  expect(height).toBe(39);
});

describe("renderStaticChart", () => {
  const renderChart = (properties: object) =>
    renderStaticChart(
      vega,
      [defineTextChart(properties), [{ theta: 1 }, { theta: 2 }], createResult()],
      ["target"],
    );

  test("returns the last view in the wide and the narrow layout", async () => {
    const svgs = [200, 100].map((width) => expect.stringMatching(`width="${width}".*Truth 2`));
    expect(await renderChart({})).toEqual({ svgs });
  });

  test.each([
    [{ text: "theta == 1 ? 'Slope ' + r.missing : ''" }, "a label reads “Slope undefined”.", "", "label"],
    [{ x: "0 / 0" }, "a position is not a number.", "", "label"],
    [{ fill: "'var(--targte)'" }, "There is no colour “targte”.", "targte", "label"],
    [{ stroke: "'rde'" }, "There is no colour “rde”.", "rde", "label"],
    [{ x: "sqroot(2)" }, expect.stringContaining("sqroot"), "sqroot", ""],
  ])("reports the mistake in %j", async (properties, reason, sourceText, mark) => {
    expect(await renderChart(properties)).toEqual({ error: { reason, sourceText, mark } });
  });
});
