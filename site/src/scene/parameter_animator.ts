/** Holds the parameter values that a figure is drawn with, and animates the numbers among them. */

import type { Values } from "../runtime/result";

const TRANSITION_MS = 800;

export const reducedMotionQuery = matchMedia("(prefers-reduced-motion: reduce)");

/** The smoothstep function, from [0, 1] to [0, 1]. */
const easeInOut = (progress: number) => progress * progress * (3 - 2 * progress);

export class ParameterAnimator {
  readonly #onChange: () => void;
  readonly #canAnimate: () => boolean;
  /** The values in the current frame, which during a transition are between two steps' values. */
  readonly values: Values = {};
  #targetValues: Values = {};
  #frameId = 0;

  /**
   * @param onChange Called after each change of `values`.
   * @param canAnimate Whether a transition would be seen. If not, it completes at once.
   */
  constructor(onChange: () => void, canAnimate: () => boolean) {
    this.#onChange = onChange;
    this.#canAnimate = canAnimate;
  }

  get isAnimating(): boolean {
    return Object.keys(this.#targetValues).length > 0;
  }

  /** Sets values at once, and removes them from any running transition. */
  setValues(values: Values): void {
    for (const name of Object.keys(values)) delete this.#targetValues[name];
    Object.assign(this.values, values);
    this.#onChange();
  }

  /** Starts a transition from the current values, so it can interrupt another. Non-numbers change at once. */
  animateTo(values: Values): void {
    const startValues = { ...this.values };
    const startTime = performance.now();
    Object.assign(this.#targetValues, values);
    cancelAnimationFrame(this.#frameId);
    const hasChangingNumber = Object.entries(this.#targetValues).some(
      ([name, end]) => typeof end === "number" && end !== startValues[name],
    );
    const advanceFrame = () => {
      const isInstant = !hasChangingNumber || reducedMotionQuery.matches || !this.#canAnimate();
      const progress = isInstant ? 1 : Math.min(1, (performance.now() - startTime) / TRANSITION_MS);
      for (const [name, end] of Object.entries(this.#targetValues)) {
        const start = startValues[name];
        const shouldInterpolate = progress < 1 && typeof start === "number" && typeof end === "number";
        this.values[name] = shouldInterpolate ? start + (end - start) * easeInOut(progress) : end;
      }
      if (progress < 1) this.#frameId = requestAnimationFrame(advanceFrame);
      else this.#targetValues = {};
      this.#onChange();
    };
    advanceFrame();
  }
}
