/** Derives a story scene's step from the scroll position, and makes the paging keys stop at each step. */

import { queryAll, queryRequired } from "../page/dom";
import { isKeyAvailable, TEXT_ENTRY_SELECTOR } from "./keyboard";

/** With the figure beside the text: the reading area's top and the trigger line, in viewport heights. */
const SIDE_TOP_FRACTION = 0.22;
const SIDE_TRIGGER_FRACTION = 0.6;
/** With the figure above the text: the trigger line, as a fraction of the strip beneath the figure. */
const STACKED_TRIGGER_FRACTION = 0.72;
/** A figure that is wider than this fraction of the viewport covers the text that scrolls under it. */
const FULL_WIDTH_FRACTION = 0.8;
/** A stop more than this many strips away is approached by `PAGE_STRIP_FRACTION` of a strip per key press. */
const MAX_JUMP_IN_STRIPS = 1.5;
const PAGE_STRIP_FRACTION = 0.85;

// These are in pixels.
/** A button can still be pressed while this much of it shows beneath the figure. */
const MIN_PRESSABLE_HEIGHT = 24;
/** The height of a step's featured controls, which appear beneath a stacked figure. */
const FEATURED_CONTROLS_HEIGHT = 64;
/** A stop that is at most this far away is the current one. */
const STOP_TOLERANCE = 4;
/** A figure that spans this height in the viewport is stuck to its top. */
const STUCK_FIGURE_Y = 60;

/** For each scene in the story, a function that returns the scroll positions of its steps. */
const scrollStopGetters: (() => number[])[] = [];

/**
 * Measures, in viewport coordinates, the `top` of the area in which text is readable, and the
 * `triggerY` above
 * which a step's text must start for that step to be current.
 */
function measureReadingArea(figure: HTMLElement, firstCard: HTMLElement) {
  const figureRect = figure.getBoundingClientRect();
  if (figureRect.left >= firstCard.getBoundingClientRect().right) {
    return {
      isStacked: false,
      top: SIDE_TOP_FRACTION * innerHeight,
      triggerY: SIDE_TRIGGER_FRACTION * innerHeight,
    };
  }
  const top = figureRect.height + Number.parseFloat(getComputedStyle(figure).top);
  return { isStacked: true, top, triggerY: top + STACKED_TRIGGER_FRACTION * (innerHeight - top) };
}

/** Depends only on the current layout, so that scrolling, jumping and reloading give the same step. */
function findCurrentStep(figure: HTMLElement, cards: HTMLElement[]): number {
  const { isStacked, top, triggerY } = measureReadingArea(figure, cards[0]);
  const step = cards.findLastIndex((card) => card.getBoundingClientRect().top < triggerY);
  if (step <= 0) return 0;
  // Beneath a stacked figure, a step lasts for as long as one of its buttons can still be pressed.
  const isPressable = (button: Element) => button.getBoundingClientRect().bottom > top + MIN_PRESSABLE_HEIGHT;
  return isStacked && queryAll(cards[step - 1], "button, input").some(isPressable) ? step - 1 : step;
}

/** Returns the scroll position at which each card starts at the top of the reading area. */
function computeScrollStops(figure: HTMLElement, cards: HTMLElement[]): number[] {
  const { isStacked, top } = measureReadingArea(figure, cards[0]);
  return cards.map((card) => {
    const controlsHeight = isStacked && card.dataset.hasControls ? FEATURED_CONTROLS_HEIGHT : 0;
    return scrollY + card.getBoundingClientRect().top - top - controlsHeight;
  });
}

/**
 * Calls `setStep` with the current step, counting from 0, now and whenever the page scrolls or is resized.
 *
 * @returns A function that scrolls to a step.
 */
export function enableScrollNavigation(
  root: HTMLElement,
  setStep: (step: number) => void,
): (step: number) => void {
  const cards = queryAll(root, "[data-step]");
  const figure = queryRequired(root, ".pinned");
  const getScrollStops = () => computeScrollStops(figure, [...cards, queryRequired(root, ".free-play")]);
  const updateStep = () => setStep(findCurrentStep(figure, cards));
  scrollStopGetters.push(getScrollStops);
  for (const type of ["scroll", "resize", "pageshow"]) addEventListener(type, updateStep, { passive: true });
  updateStep();
  return (step) => scrollTo(0, getScrollStops()[step]);
}

/** Shortens a scroll of `distance` pixels that would skip text, which shows only beneath a stacked figure. */
function limitPageDistance(distance: number): number {
  const coveringRect = queryAll(document, ".story .pinned")
    .map((figure) => figure.getBoundingClientRect())
    .find(
      ({ top, bottom, width }) =>
        top < STUCK_FIGURE_Y && bottom > STUCK_FIGURE_Y && width > FULL_WIDTH_FRACTION * innerWidth,
    );
  if (!coveringRect) return distance;
  const stripHeight = innerHeight - coveringRect.bottom;
  return distance > MAX_JUMP_IN_STRIPS * stripHeight ? PAGE_STRIP_FRACTION * stripHeight : distance;
}

/** Makes PageDown, PageUp and the space bar stop at the next step, since a whole page would skip steps. */
export function enablePagingByStep(): void {
  addEventListener("keydown", (event) => {
    const direction = { PageDown: 1, PageUp: -1, " ": event.shiftKey ? -1 : 1 }[event.key];
    const consumers = [TEXT_ENTRY_SELECTOR, ...(event.key === " " ? ["input, button, summary"] : [])];
    if (!direction || !isKeyAvailable(event, consumers)) return;
    const stops = scrollStopGetters.flatMap((getScrollStops) => getScrollStops());
    const distances = stops.map((stop) => direction * (stop - scrollY));
    const nextStopDistance = Math.min(...distances.filter((distance) => distance > STOP_TOLERANCE));
    if (nextStopDistance > innerHeight) return;
    event.preventDefault();
    scrollBy(0, direction * limitPageDistance(nextStopDistance));
  });
}
