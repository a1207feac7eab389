/** The bar at the top of a long article: its table of contents, the current section and the reading progress. */

import { queryAll, queryRequired } from "./dom";

/** Activates every article's bar. The single-file explainer has several. */
export function trackReadingProgress(): void {
  for (const nav of queryAll(document, ".page-nav")) {
    updateOnScroll(nav);
    enableMenuDismissal(nav);
  }
}

/** Returns how far `article` has been scrolled through the viewport, from 0 to 1. */
function computeScrollFraction(article: Element): number {
  const { top, height } = article.getBoundingClientRect();
  return Math.min(1, Math.max(0, -top / (height - innerHeight)));
}

const isAboveViewportCenter = (element: Element) => element.getBoundingClientRect().top < innerHeight / 2;

function updateOnScroll(nav: HTMLElement): void {
  const article = nav.closest("article") as HTMLElement;
  const progressBar = queryRequired<HTMLProgressElement>(nav, "progress");
  const sectionLabel = queryRequired(nav, ".current-section");
  const links = queryAll<HTMLAnchorElement>(nav, "ol a");
  const headings = links.map(({ hash }) => document.getElementById(hash.slice(1)) as HTMLElement);
  const updateNav = () => {
    const sectionIndex = headings.findLastIndex(isAboveViewportCenter);
    progressBar.value = computeScrollFraction(article);
    const label =
      sectionIndex < 0 ? "" : `${sectionIndex + 1} of ${links.length}: ${links[sectionIndex].textContent}`;
    if (sectionLabel.textContent === label) return;
    sectionLabel.textContent = label;
    for (const [index, link] of links.entries())
      link.ariaCurrent = index === sectionIndex ? "location" : null;
  };
  addEventListener("scroll", updateNav, { passive: true });
  updateNav();
}

/** Closes the table of contents on Escape, and on any click except one on its toggle. */
function enableMenuDismissal(nav: HTMLElement): void {
  const closeMenu = () => queryRequired(nav, "details").removeAttribute("open");
  addEventListener("click", ({ target }) => {
    if (!(target as Element).closest(".page-nav summary")) closeMenu();
  });
  nav.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") closeMenu();
  });
}
