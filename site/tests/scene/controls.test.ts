// @vitest-environment node

import { expect, test } from "vitest";
import {
  formatControlValue,
  parseControlValue,
  snapControlValue,
  summarizeWarnings,
} from "../../src/scene/controls";
import type { Control } from "../../src/scene/types";
import { LAB_CONFIG } from "../support/scene_config";
import { createSampler } from "../support/seeded_values";

const CONTROLS: Record<string, Control> = {
  ...LAB_CONFIG.controls,
  flag: { type: "choice", options: [true, false, 0], allowed: "" },
};

test.each([
  ["theta", "-1", -1],
  ["theta", "2", 2],
  ["theta", "0.123", 0.123],
  ["n", "1e3", 1000],
  ["confounded", "ON", true],
  ["confounded", "1", true],
  ["confounded", "False", false],
  ["model", "flexible", "flexible"],
  ["guess", "1.0", 1],
  ["flag", "True", true],
  ["flag", "false", false],
  ["code", "", ""],
])("parseControlValue reads %s=%j as %j", (name, text, expected) => {
  expect(parseControlValue(CONTROLS[name], text)).toBe(expected);
});

test.each([
  ["theta", "2.01"],
  ["theta", ""],
  ["theta", " "],
  ["theta", "NaN"],
  ["theta", "Infinity"],
  ["n", "250.5"],
  ["confounded", "yes"],
  ["model", "Linear"],
  ["guess", "0.75"],
  ["flag", ""],
  ["code", "x".repeat(101)],
])("parseControlValue rejects %s=%j", (name, text) => {
  expect(parseControlValue(CONTROLS[name], text)).toBeUndefined();
});

test.each([
  ["theta", "0.31", 0.5, 0.3],
  ["theta", "-50000000", 0.5, -1],
  ["n", "1e9", 500, 8000],
  ["confounded", "toggle", true, false],
  ["model", "unknown", "linear", "linear"],
])("snapControlValue turns %s=%s at %j into %j", (name, text, currentValue, expected) => {
  expect(snapControlValue(CONTROLS[name], text, currentValue)).toBe(expected);
});

test("snapControlValue gives a short, valid value within half a step of any request in range", () => {
  const { drawUniform } = createSampler(3);
  for (let trial = 0; trial < 200; trial++) {
    const requested = drawUniform(-1, 2);
    const snapped = snapControlValue(CONTROLS.theta, String(requested), 0);
    expect(Math.abs(Number(snapped) - requested)).toBeLessThanOrEqual(0.025 + 1e-12);
    expect(String(snapped)).toMatch(/^-?\d(\.\d5?|\.05)?$/);
    expect(parseControlValue(CONTROLS.theta, String(snapped))).toBe(snapped);
  }
});

test("formatControlValue applies the scale, the unit, grouping and a minus sign", () => {
  expect(formatControlValue({ ...CONTROLS.theta, unit: "{}%", scale: 100 }, -0.07)).toBe("−7%");
  expect(formatControlValue(CONTROLS.n, 8000)).toBe("8,000");
});

test("summarizeWarnings lists three warnings and counts the rest", () => {
  expect(summarizeWarnings(["A.", "B.", "C."])).toBe("A. B. C.");
  expect(summarizeWarnings(["A.", "B.", "C.", "D.", "E."])).toBe("A. B. C. And 2 more.");
});
