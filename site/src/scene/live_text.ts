/** Updates the parts of a scene's text that depend on a run: fragments, readouts and conditional phrases. */

import { queryAll, setText } from "../page/dom";
import type { Readouts, Result, Value } from "../runtime/result";

const MISSING_READOUT_TEXT = "–";

function renderFragments(root: HTMLElement, fragments: Result["fragments"]): void {
  for (const element of queryAll(root, "[data-fragment]")) {
    // Python has escaped all text in a fragment.
    const html = fragments[element.dataset.fragment ?? ""] ?? "";
    if (element.innerHTML !== html) element.innerHTML = html;
  }
}

/** `data-live` quotes a readout in prose. `data-readout` also exposes its full precision to scripts. */
function renderReadouts(root: HTMLElement, readouts: Readouts): void {
  for (const element of queryAll(root, "[data-readout], [data-live]")) {
    const readout = readouts[element.dataset.readout ?? element.dataset.live ?? ""];
    setText(element, readout?.text ?? MISSING_READOUT_TEXT);
    if (element.dataset.readout) element.dataset.value = String(readout?.value ?? "");
  }
}

function renderExpressions(root: HTMLElement, values: Value[]): void {
  for (const element of queryAll(root, "[data-if], [data-unless], [data-expression]")) {
    const { if: ifIndex, unless: unlessIndex, expression: expressionIndex } = element.dataset;
    if (expressionIndex) setText(element, String(values[Number(expressionIndex)]));
    else if (ifIndex) element.hidden = !values[Number(ifIndex)];
    else element.hidden = Boolean(values[Number(unlessIndex)]);
  }
}

/** @param expressionValues The values for `result` of the scene asset's `textExpressions`. */
export function renderLiveText(root: HTMLElement, result: Result, expressionValues: Value[]): void {
  // Fragments go first, since they may contain readouts.
  renderFragments(root, result.fragments);
  renderReadouts(root, result.readouts);
  renderExpressions(root, expressionValues);
}

/** Returns an element's text without its hidden conditional phrases. */
export function getVisibleText(element: Element): string {
  const clone = element.cloneNode(true) as Element;
  for (const hiddenElement of queryAll(clone, "[hidden]")) hiddenElement.remove();
  return clone.textContent ?? "";
}
