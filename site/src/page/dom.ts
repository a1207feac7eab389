/** Small DOM utilities. */

/** How long a download's object URL stays valid. No event tells when the browser has finished reading it. */
const OBJECT_URL_LIFETIME_MS = 10_000;

/** Returns the descendants of `root` that match `selector`, as an array. */
export function queryAll<T extends Element = HTMLElement>(root: ParentNode, selector: string): T[] {
  return [...root.querySelectorAll<T>(selector)];
}

/** Returns the first descendant of `root` that matches `selector`. The page's template must guarantee one. */
export function queryRequired<T extends Element = HTMLElement>(root: ParentNode, selector: string): T {
  return root.querySelector<T>(selector) as T;
}

/** Sets the text of `element`. It reuses the text node, since a new node makes the browser match `:has` rules again. */
export function setText(element: Element, text: string): void {
  if (element.textContent === text) return;
  const node = element.childNodes.length === 1 ? (element.firstChild as Node) : element;
  node.textContent = text;
}

/** Calls `listener` for each click within `root` that is on, or inside, an element that matches `selector`. */
export function delegateClick(
  root: Element,
  selector: string,
  listener: (matchedElement: HTMLElement, event: MouseEvent) => void,
): void {
  root.addEventListener("click", (event) => {
    const matchedElement = (event.target as Element).closest<HTMLElement>(selector);
    if (matchedElement) listener(matchedElement, event as MouseEvent);
  });
}

/**
 * Tells `listener` whether `element` intersects the viewport, initially and whenever that changes.
 *
 * @param rootMargin A CSS margin by which to enlarge the viewport, such as "100% 0px".
 */
export function observeVisibility(
  element: Element,
  rootMargin: string,
  listener: (isVisible: boolean) => void,
): void {
  const observer = new IntersectionObserver(
    (entries) => listener(entries[entries.length - 1].isIntersecting),
    {
      rootMargin,
    },
  );
  observer.observe(element);
}

/** Offers `blob` to the user as a download. A sandboxed frame may ignore it, which no script can detect. */
export function downloadBlob(fileName: string, blob: Blob): void {
  const url = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href: url, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(url), OBJECT_URL_LIFETIME_MS);
}
