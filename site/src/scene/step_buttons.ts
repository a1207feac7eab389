/** Changes an embedded scene's step by its buttons and by keys, and highlights the current step. */

import { clamp } from "../charts/geometry";
import { delegateClick, queryAll } from "../page/dom";
import { isKeyAvailable, TEXT_ENTRY_SELECTOR } from "./keyboard";

const KEY_STEP_DELTAS: Record<string, number> = { ArrowRight: 1, ArrowLeft: -1, PageDown: 1, PageUp: -1 };

/**
 * Returns a selector for the inputs that need the left and right arrows themselves. The inputs by which an
 * audience votes do not, so that the arrows step after a vote. Up and down still change the vote.
 */
function getArrowInputSelector(root: HTMLElement): string {
  const voteSelector = root.closest("[data-mode=slide]") ? "[type=radio]" : "[name=guess]";
  return `input:not(${voteSelector}, [type=checkbox])`;
}

/** Steps count from 0. */
export function enableButtonNavigation(
  root: HTMLElement,
  getStep: () => number,
  setStep: (step: number) => void,
): void {
  // Titles are counted, since a scene with no [data-step] still has one title and one state.
  const lastStep = queryAll(root, ".titles > *").length - 1;
  const moveBy = (delta: number) => setStep(clamp(getStep() + delta, 0, lastStep));
  delegateClick(root, "[data-step-delta]", (button) => moveBy(Number(button.dataset.stepDelta)));
  delegateClick(root, "[data-step-index]", (button) => setStep(Number(button.dataset.stepIndex)));
  addEventListener("keydown", (event) => {
    const delta = KEY_STEP_DELTAS[event.key];
    // A presentation remote sends PageDown and PageUp, which must work whatever has the focus.
    const consumers = event.key.startsWith("Arrow") ? [getArrowInputSelector(root), TEXT_ENTRY_SELECTOR] : [];
    if (!delta || !isKeyAvailable(event, consumers)) return;
    event.preventDefault();
    moveBy(delta);
  });
}

/** Marks the text, the title and the button of `step` as active, and those of the other steps as not. */
export function highlightStep(root: HTMLElement, step: number): void {
  for (const selector of ["[data-step]", ".titles > *", "[data-step-index]"]) {
    for (const [index, element] of queryAll(root, selector).entries()) {
      element.classList.toggle("active", index === step);
      if (selector !== ".titles > *") element.ariaCurrent = index === step ? "step" : null;
    }
  }
}
