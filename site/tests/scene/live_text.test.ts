import { expect, test } from "vitest";
import { createEvaluator } from "../../src/scene/expression_evaluator";
import { getVisibleText, renderLiveText } from "../../src/scene/live_text";
import { CONFIG, createResult } from "../support/scene_config";
import { createVega } from "../support/vega";

const vega = createVega();

const createElement = (innerHTML: string) => Object.assign(document.createElement("div"), { innerHTML });

test("renderLiveText swaps a phrase for its alternative where its condition fails", async () => {
  const root = createElement(
    '<span data-live="slope"></span> is <span data-unless="0">modest</span><span data-if="0">large</span>' +
      ' in <span data-expression="1"></span> weeks',
  );
  const evaluate = createEvaluator(vega, ["r.slope > 2", "n / 2"], CONFIG.settings);
  const texts = [];
  for (const changes of [{ theta: 2 }, { theta: 0, n: 250 }, { theta: 1.5 }]) {
    const result = createResult(changes);
    renderLiveText(root, result, await evaluate(result.settings ?? {}, result.readouts));
    texts.push(getVisibleText(root));
  }
  expect(texts).toEqual([
    "3.00 is large in 250 weeks",
    "1.00 is modest in 125 weeks",
    "2.50 is large in 250 weeks",
  ]);
});

test("renderLiveText exposes a readout's full precision, and shows a dash for a missing one", () => {
  const root = createElement('<output data-readout="slope"></output><output data-readout="other"></output>');
  renderLiveText(root, createResult({ theta: 0.125 }), []);
  const outputs = [...root.querySelectorAll("output")].map(({ dataset, textContent }) => [
    dataset.value,
    textContent,
  ]);
  expect(outputs).toEqual([
    ["1.125", "1.13"],
    ["", "–"],
  ]);
});

test("renderLiveText keeps the nodes of an unchanged fragment", () => {
  const root = createElement('<div data-fragment="verdict"></div>');
  const result = createResult({}, { fragments: { verdict: "<p>Passed</p>" } });
  renderLiveText(root, result, []);
  const paragraph = root.querySelector("p");
  renderLiveText(root, result, []);
  expect(paragraph?.textContent).toBe("Passed");
  expect(root.querySelector("p")).toBe(paragraph);
});

test("createEvaluator exposes the readouts' texts and the default run's values", async () => {
  const evaluate = createEvaluator(vega, ["t.slope", "r.slope - usual.slope"], {}, createResult().readouts);
  expect(await evaluate({}, createResult({ theta: 2 }).readouts)).toEqual(["3.00", 1.5]);
});

test("createEvaluator throws for an unknown name", () => {
  expect(() => createEvaluator(vega, ["thetta > 0"], CONFIG.settings)).toThrow(/thetta/);
});
