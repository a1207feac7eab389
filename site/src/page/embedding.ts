/** Adapts a page to an iframe: reports its height to the parent page, and handles links that a sandbox blocks. */

import { isFramed } from "./device";
import { queryAll, queryRequired } from "./dom";

/** Returns the content's height in pixels. It ignores the frame's height, so a parent that applies it causes no loop. */
function measureContentHeight(): number {
  const { classList } = document.documentElement;
  // The measuring layout has no overflow, so it resets scroll positions.
  const scrollPositions = queryAll(document, ".embed").map((scene) => [scene, scene.scrollTop] as const);
  classList.add("measuring");
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  classList.remove("measuring");
  for (const [scene, scrollTop] of scrollPositions) scene.scrollTop = scrollTop;
  return height;
}

/** Posts the content's height to the parent page whenever it changes. docs/embedding.md specifies the message. */
function reportHeightChanges(scene: Element): void {
  let reportedHeight = 0;
  const reportHeight = () => {
    const height = measureContentHeight();
    if (height === reportedHeight) return;
    reportedHeight = height;
    // Canvas LMS allows no script of ours, but has a listener of its own, which matches on `subject`.
    parent.postMessage(
      { type: "dmlexplainer:height", subject: "lti.frameResize", scene: scene.getAttribute("name"), height },
      "*",
    );
  };
  const observer = new ResizeObserver(() => setTimeout(reportHeight));
  for (const element of queryAll(document, ".scene-figure, .control-panel, .steps > *"))
    observer.observe(element);
}

/**
 * Opens each link to a new tab by script, and shows its URL in `messageElement` if that fails. A sandbox silently
 * ignores such a link, but `open` returns null, or in Firefox throws.
 */
function reportBlockedTabs(messageElement: HTMLElement): void {
  document.onclick = (event) => {
    const link = (event.target as Element).closest("a");
    if (!link?.target || event.defaultPrevented) return;
    event.preventDefault();
    try {
      (open(link.href) as Window).opener = null;
    } catch {
      messageElement.textContent = `The page around this one allows no new tab. Copy the address: ${link.href}`;
      messageElement.scrollIntoView({ block: "nearest" });
    }
  };
}

/** Makes every link that would unload the page open a new tab. If a sandbox blocks one, `messageElement` says so. */
export function openLinksInNewTab(messageElement: HTMLElement): void {
  for (const link of queryAll<HTMLAnchorElement>(document, 'a[href]:not([href^="#"], [download])'))
    link.target = "_blank";
  if (isFramed) reportBlockedTabs(messageElement);
}

/** Starts reporting the height and blocked links, if this page is a standalone scene in a frame. */
export function connectToParentPage(): void {
  const scene = document.querySelector("dml-scene.embed");
  if (!scene || !isFramed) return;
  const isSlide = Boolean(document.documentElement.dataset.mode);
  if (!isSlide) reportHeightChanges(scene); // a slide fills whatever frame it is given
  reportBlockedTabs(queryRequired(scene, ".note"));
}
