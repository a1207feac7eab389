/** Shows the definition of a glossary term below its paragraph, so that the reader need not leave the page. */

import { delegateClick, queryAll } from "./dom";

function findDefinition(link: HTMLAnchorElement): HTMLElement | null {
  const term = link.hash.replace(/^#(term-)?/, "");
  return document.querySelector(`.definition[data-term="${term}"]`);
}

/** Opens or closes the definition of `link`. All of a term's links share one definition element, which moves. */
function toggleDefinition(link: HTMLAnchorElement, allLinks: HTMLAnchorElement[]): void {
  const definition = findDefinition(link) as HTMLElement;
  const shouldOpen = link.ariaExpanded !== "true";
  for (const otherLink of allLinks)
    if (findDefinition(otherLink) === definition)
      otherLink.ariaExpanded = String(otherLink === link && shouldOpen);
  definition.classList.toggle("open", shouldOpen);
  link.closest("p, ul, ol, table")?.after(definition);
  if (shouldOpen) definition.scrollIntoView({ block: "nearest" });
}

/** Makes a click on a term toggle its definition. With Ctrl or Cmd, the link still opens the glossary. */
export function enableInlineDefinitions(): void {
  const links = queryAll<HTMLAnchorElement>(document, "a.term").filter(findDefinition);
  for (const link of links) link.ariaExpanded = "false";
  delegateClick(document.body, "a.term[aria-expanded]", (link, event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    toggleDefinition(link as HTMLAnchorElement, links);
  });
}
