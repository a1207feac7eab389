// @vitest-environment node

import { describe, expect, test } from "vitest";
import { parseState, serializeState } from "../../src/scene/link_query";
import {
  applyChanges,
  getSettings,
  getValues,
  INITIAL_STATE,
  isAnswerConcealed,
  isStaticChartCurrent,
  listMaskedControls,
  moveToStep,
  resetChanges,
} from "../../src/scene/state";
import { CONFIG, LAB_CONFIG } from "../support/scene_config";
import { createSampler } from "../support/seeded_values";

const parseQuery = (query: string) => parseState(CONFIG, new URLSearchParams(query));

describe("state", () => {
  test("getValues prefers the reader's change to the link's value, and that to the default", () => {
    const state = applyChanges(parseQuery("theta=1&n=250").state, { theta: 2 });
    expect(getValues(CONFIG, state)).toMatchObject({ theta: 2, n: 250, seed: 1 });
  });

  test("getValues applies a link's step parameter only at the link's step", () => {
    const { state } = parseQuery("model=flexible&theta=1&step=2");
    const getValuesAt = (step: number) => getValues(CONFIG, moveToStep(CONFIG, state, step));
    expect(getValuesAt(0)).toMatchObject({ model: "linear", theta: 1 });
    expect(getValuesAt(1)).toMatchObject({ model: "flexible", theta: 1 });
  });

  test("getSettings keeps the configuration's key order and omits view parameters", () => {
    const state = applyChanges(INITIAL_STATE, { seed: 7, zoom: 1, theta: 1 });
    expect(JSON.stringify(getSettings(CONFIG, state))).toBe('{"theta":1,"n":500,"confounded":true,"seed":7}');
  });

  test("moveToStep discards changes to step parameters, and keeps settings and the guess", () => {
    const state = applyChanges(INITIAL_STATE, { model: "flexible", theta: 1, guess: 1.5 });
    expect(moveToStep(CONFIG, state, 1).changes).toEqual({ theta: 1, guess: 1.5 });
  });

  test("moveToStep gives the same values by any route", () => {
    const { drawChoice } = createSampler(1);
    let state = INITIAL_STATE;
    for (let move = 0; move < 50; move++) {
      const step = drawChoice([0, 1, 2]);
      state = moveToStep(CONFIG, applyChanges(state, { zoom: drawChoice([0.3, 0.6]) }), step);
      expect(getValues(CONFIG, state)).toEqual({
        ...CONFIG.settings,
        ...CONFIG.steps[step].view,
        guess: null,
      });
    }
  });

  test("resetChanges returns to the link's values, and keeps typed code", () => {
    const state = applyChanges(parseQuery("theta=1").state, { theta: 2, guess: 1, code: "x = 1" });
    const values = getValues(LAB_CONFIG, resetChanges(LAB_CONFIG, state));
    expect(values).toMatchObject({ theta: 1, guess: null, code: "x = 1" });
  });

  test.each([
    ["", true],
    ["guess=1", false],
    ["step=2", false],
  ])("isAnswerConcealed for the link %j is %s", (query, expected) => {
    expect(isAnswerConcealed(CONFIG, parseQuery(query).state)).toBe(expected);
  });

  test("listMaskedControls masks a setting from the link, but not one that the reader changed", () => {
    const { state } = parseQuery("theta=1");
    expect(listMaskedControls(CONFIG, state)).toEqual(["theta"]);
    expect(listMaskedControls(CONFIG, applyChanges(state, { theta: 2 }))).toEqual([]);
    expect(listMaskedControls(CONFIG, applyChanges(state, { guess: 1 }))).toEqual([]);
  });

  test.each([
    ["step=1", false],
    ["step=2", true],
    ["step=2&guess=1&theta=2", true],
    ["step=2&model=flexible", false],
  ])("isStaticChartCurrent for the link %j is %s", (query, expected) => {
    expect(isStaticChartCurrent(CONFIG, parseQuery(query).state, "tiles")).toBe(expected);
  });
});

describe("links", () => {
  test("serializeState writes only what differs from the step's defaults, in declaration order", () => {
    const state = applyChanges(moveToStep(CONFIG, INITIAL_STATE, 2), { seed: 7, n: 500, theta: 1.25 });
    expect(String(serializeState(CONFIG, INITIAL_STATE))).toBe("");
    expect(String(serializeState(CONFIG, state))).toBe("theta=1.25&seed=7&step=3");
  });

  test("serializeState names the first step if an export opens at another", () => {
    expect(String(serializeState({ ...CONFIG, initialQuery: { step: "3" } }, INITIAL_STATE))).toBe("step=1");
  });

  test("parseState restores the values of any serialized state", () => {
    const { drawChoice } = createSampler(2);
    for (let trial = 0; trial < 100; trial++) {
      const state = applyChanges(moveToStep(LAB_CONFIG, INITIAL_STATE, drawChoice([0, 1, 2])), {
        theta: drawChoice([-1, 0, 0.5, 1.35, 2]),
        n: drawChoice([125, 500, 8000]),
        confounded: drawChoice([true, false]),
        model: drawChoice(["linear", "flexible"]),
        guess: drawChoice([null, 0.5, 1]),
        code: drawChoice(["", "a = b & c # 100%\n", "θ + 1"]),
      });
      const parsed = parseState(LAB_CONFIG, new URLSearchParams(String(serializeState(LAB_CONFIG, state))));
      expect(parsed.warnings).toEqual([]);
      expect(getValues(LAB_CONFIG, parsed.state)).toEqual(getValues(LAB_CONFIG, state));
    }
  });

  test("parseState ignores each invalid parameter with a warning, and keeps the valid ones", () => {
    const { state, warnings } = parseQuery(`n=1e12&step=99&seed=7&theta=${"9".repeat(5000)}&constructor=1`);
    expect(state).toEqual({ ...INITIAL_STATE, base: { seed: 7 } });
    expect(warnings).toEqual([
      "Ignored n=1e12: it must be a whole number from 125 to 8000.",
      "Ignored step=99: it must be a whole number from 1 to 3.",
      `Ignored theta=${"9".repeat(24)}…: it must be a number from -1 to 2.`,
      "Ignored constructor=1: use theta, n, confounded, seed, model, guess, step, theme, mode.",
    ]);
  });

  test("parseState accepts the page's parameters, and keeps them out of the state", () => {
    expect(parseQuery("scene=any&theme=dark&mode=slide")).toEqual({ state: INITIAL_STATE, warnings: [] });
  });

  test("parseState reads at most 50 parameters", () => {
    expect(parseQuery("unknown=1&".repeat(200)).warnings).toHaveLength(50);
  });
});
