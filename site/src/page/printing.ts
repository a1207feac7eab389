/** Makes collapsed text appear on paper. */

import { queryAll } from "./dom";

/** Opens each closed disclosure while the page prints, except the answers to exercises. */
export function expandDisclosuresWhenPrinting(): void {
  let expandedDisclosures: HTMLDetailsElement[] = [];
  addEventListener("beforeprint", () => {
    expandedDisclosures = queryAll<HTMLDetailsElement>(document, "details.disclosure:not([open], .answer)");
    for (const disclosure of expandedDisclosures) disclosure.open = true;
  });
  addEventListener("afterprint", () => {
    for (const disclosure of expandedDisclosures) disclosure.open = false;
  });
}
