/** Judges the reader's guess against the answer for the run that the figure shows. */

import { queryRequired, setText } from "../page/dom";
import type { Value } from "../runtime/result";
import type { Control } from "./types";

/** A number, for which the nearest option is right; or else the right option, or a list of right options. */
export type Answer = Value | Value[];

/**
 * No option is close if the nearest is further from the answer than this fraction of the options'
 * spacing.
 */
const MAX_CLOSE_DISTANCE = 0.75;

/** For an answer that is not a number, the distance is 0 for a right option and 1 for any other. */
function computeDistance(option: Value, answer: Answer): number {
  if (typeof answer === "number") return Math.abs(Number(option) - answer);
  return [answer].flat().includes(option) ? 0 : 1;
}

/** Returns whether `guess` is the best of the control's options, and a sentence that tells the reader so. */
export function judgeGuess(
  { options = [], labels = [] }: Control,
  guess: Value,
  answer: Answer,
): { isRight: boolean; message: string } {
  const distances = options.map((option) => computeDistance(option, answer));
  const bestDistance = Math.min(...distances);
  const bestLabel = labels[distances.indexOf(bestDistance)];
  const guessIndex = options.indexOf(guess);
  const isRight = distances[guessIndex] === bestDistance;
  // This is NaN for options that are not numbers, which makes the comparison below false.
  const meanSpacing = Math.abs(Number(options.at(-1)) - Number(options[0])) / (options.length - 1);
  if (bestDistance > MAX_CLOSE_DISTANCE * meanSpacing) {
    const message = `No choice is close. The nearest is “${bestLabel}”${isRight ? ", as you said" : ""}.`;
    return { isRight, message };
  }
  const isTied = distances.filter((distance) => distance === bestDistance).length > 1;
  const message = isRight
    ? `Right${isTied ? ", in a tie" : ""}: “${labels[guessIndex]}”.`
    : `Not quite. You said “${labels[guessIndex]}”, and the best answer is “${bestLabel}”.`;
  return { isRight, message };
}

/**
 * Shows the verdict in the scene's `.verdict` element, or hides it if `guess` is null or `answer`
 * undefined.
 */
export function renderVerdict(root: HTMLElement, control: Control, guess: Value, answer?: Answer): void {
  const element = queryRequired(root, ".verdict");
  if (guess === null || answer === undefined) {
    element.hidden = true;
    delete element.dataset.verdict;
    return;
  }
  const { isRight, message } = judgeGuess(control, guess, answer);
  element.hidden = false;
  element.dataset.verdict = isRight ? "right" : "wrong";
  setText(queryRequired(element, "b"), message);
}
