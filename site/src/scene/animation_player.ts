/**
 * A scene's Play buttons. Each animates the view parameter in its `data-play` to 1, at 1 per `data-
 * seconds`.
 */

import { delegateClick, queryAll } from "../page/dom";
import { reducedMotionQuery } from "./parameter_animator";

/** Gives the reader time to see the first frame. */
const AUTOPLAY_DELAY_MS = 1500;

export class AnimationPlayer {
  readonly #root: HTMLElement;
  readonly #getParameter: (name: string) => number;
  readonly #setParameter: (name: string, value: number) => void;
  /** 0 while paused. */
  #frameId = 0;
  #parameterName = "";
  #canAutoplay = true;

  /** `getParameter` and `setParameter` read and write a view parameter, by name. */
  constructor(
    root: HTMLElement,
    getParameter: (name: string) => number,
    setParameter: (name: string, value: number) => void,
  ) {
    this.#root = root;
    this.#getParameter = getParameter;
    this.#setParameter = setParameter;
    delegateClick(root, "[data-play]", (button) => (this.#frameId ? this.pause() : this.#play(button)));
    for (const type of ["pointerdown", "keydown", "change"])
      root.addEventListener(type, ({ target }) => {
        this.#canAutoplay = false;
        const interruptingSelector = `[name="${this.#parameterName}"], .reset, .hero .live-chart`;
        if ((target as Element).closest(interruptingSelector)) this.pause();
      });
  }

  /** Plays the first button's animation, at most once, unless the reader has used the scene. */
  autoplay(): void {
    const [button] = queryAll(this.#root, "[data-play]");
    if (button && this.#canAutoplay && !reducedMotionQuery.matches) this.#play(button, AUTOPLAY_DELAY_MS);
    this.#canAutoplay = false;
  }

  /** Completes a running animation, since a figure left half way would contradict its title. */
  skipToEnd(): void {
    if (this.#frameId) this.#setParameter(this.#parameterName, 1);
    this.pause();
  }

  pause(): void {
    cancelAnimationFrame(this.#frameId);
    this.#frameId = 0;
    for (const button of queryAll(this.#root, "[data-play]")) button.textContent = "Play";
  }

  #play(button: HTMLElement, delayMs = 0): void {
    const { play: name = "", seconds } = button.dataset;
    const durationMs = 1000 * Number(seconds);
    // A paused animation resumes, and a completed one restarts from 0.
    const startValue = this.#getParameter(name) % 1;
    const startTime = performance.now() + delayMs;
    const advanceFrame = () => {
      const value = startValue + Math.max(0, performance.now() - startTime) / durationMs;
      this.#setParameter(name, Math.min(1, value));
      if (value < 1) this.#frameId = requestAnimationFrame(advanceFrame);
      else this.pause();
    };
    this.#parameterName = name;
    button.textContent = "Pause";
    advanceFrame();
  }
}
