// @vitest-environment node

import { expect, test } from "vitest";
import { judgeGuess } from "../../src/scene/guess";
import type { Control } from "../../src/scene/types";
import { CONFIG } from "../support/scene_config";

test.each([
  [0.5, 0.6, true, "Right: “Low”."],
  [0.5, 1.4, false, "Not quite. You said “Low”, and the best answer is “High”."],
  [0.5, 0.75, true, "Right, in a tie: “Low”."],
  [1, 0.75, true, "Right, in a tie: “Middle”."],
  [1.5, 1.875, true, "Right: “High”."],
  [1.5, 1.9, true, "No choice is close. The nearest is “High”, as you said."],
  [1.5, -1, false, "No choice is close. The nearest is “Low”."],
])("judgeGuess judges the guess %d against the number %d", (guess, answer, isRight, message) => {
  expect(judgeGuess(CONFIG.controls.guess, guess, answer)).toEqual({ isRight, message });
});

test.each([
  ["b", "b", true, "Right: “B”."],
  ["a", "c", false, "Not quite. You said “A”, and the best answer is “C”."],
  ["c", ["a", "c"], true, "Right, in a tie: “C”."],
  ["b", ["a", "c"], false, "Not quite. You said “B”, and the best answer is “A”."],
])("judgeGuess judges the guess %j against the options %j", (guess, answer, isRight, message) => {
  const control: Control = { type: "choice", options: ["a", "b", "c"], labels: ["A", "B", "C"], allowed: "" };
  expect(judgeGuess(control, guess, answer)).toEqual({ isRight, message });
});
