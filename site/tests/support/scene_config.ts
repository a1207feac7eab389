/** The configuration and the results of a small scene with three steps and a question. */

import type { Result, Values } from "../../src/runtime/result";
import type { SceneConfig } from "../../src/scene/types";

export const CONFIG: SceneConfig = {
  settings: { theta: 0.5, n: 500, confounded: true, seed: 1 },
  view: { zoom: 0, model: "linear", guess: null },
  controls: {
    theta: { type: "number", label: "Effect", min: -1, max: 2, step: 0.05, allowed: "a number from -1 to 2" },
    n: { type: "number", min: 125, max: 8000, step: 125, allowed: "a whole number from 125 to 8000" },
    confounded: { type: "switch", allowed: "true or false" },
    seed: { type: "number", min: 0, max: 1e6, step: 1, allowed: "a whole number from 0 to 1000000" },
    model: { type: "choice", options: ["linear", "flexible"], allowed: "linear or flexible" },
    guess: {
      type: "choice",
      options: [0.5, 1, 1.5],
      labels: ["Low", "Middle", "High"],
      allowed: "0.5, 1 or 1.5",
    },
  },
  steps: [
    { view: { zoom: 0, model: "linear" }, show: ["tiles"], controls: ["guess"] },
    { view: { zoom: 1, model: "linear" }, show: ["tiles"], controls: ["theta"] },
    { view: { zoom: 1, model: "flexible" }, show: ["verdict"], controls: [] },
  ],
  precomputed: false,
  hasStoredRuns: false,
  guess: { step: 0, answerStep: 2, hiddenSettings: "theta", answerExpression: "theta" },
  initialQuery: {},
};

/** `CONFIG` with a code editor. */
export const LAB_CONFIG: SceneConfig = {
  ...CONFIG,
  view: { ...CONFIG.view, code: "" },
  controls: { ...CONFIG.controls, code: { type: "code", max: 100, allowed: "at most 100 characters" } },
};

/** Returns a result at the default settings with `changes`. Its readout `slope` is `theta + 1`. */
export function createResult(changes: Values = {}, overrides: Partial<Result> = {}): Result {
  const settings = { ...CONFIG.settings, ...changes };
  const slope = Number(settings.theta) + 1;
  return {
    tables: { weeks: { week: [1, 2] } },
    readouts: { slope: { value: slope, text: slope.toFixed(2) } },
    fragments: {},
    note: "20 datasets",
    sampled: [],
    settings,
    ...overrides,
  };
}
