/** Stores named values in the current history entry, so that they survive a reload or Back, and updates its URL. */

import { isFramed } from "./device";
import { buildLinkUrl, hasCodeFragment } from "./links";

/** `replaceState` is slow, and Safari throws after 100 calls in 30 s, whereas a slider makes 60 changes a second. */
const WRITE_DEBOUNCE_MS = 350;

const entryState: Record<string, unknown> = { ...history.state };
/** The URL to show in the address bar, once a scene has set one. */
let entryUrl: URL | undefined;
/** Zero unless a write is pending. */
let writeTimerId = 0;

export const readHistoryState = <T>(key: string) => entryState[key] as T | undefined;

/**
 * Stores `value` under `key`. It can be read at once, and reaches the history entry after a debounce.
 *
 * @param query Parameters that replace those in the address bar, unless the page is in a frame.
 */
export function writeHistoryState(key: string, value: unknown, query?: URLSearchParams): void {
  entryState[key] = value;
  if (query && !isFramed) entryUrl = buildLinkUrl(location.href.replace(location.search, ""), query);
  clearTimeout(writeTimerId);
  writeTimerId = setTimeout(() => flushPendingWrite(entryUrl), WRITE_DEBOUNCE_MS);
}

/** Removes `key` from the history entry at once, if it is there. */
export function deleteHistoryState(key: string): void {
  if (!(key in entryState)) return;
  delete entryState[key];
  history.replaceState(entryState, "");
}

function flushPendingWrite(url?: URL): void {
  if (!writeTimerId) return;
  writeTimerId = 0;
  try {
    history.replaceState(entryState, "", url);
  } catch {
    // Some URLs, such as a blob's, cannot be replaced. The share menu still has the link.
  }
}

// A link or a reload must not lose the last change. The URL is left as it is, because a reload of a URL that has
// just been replaced would lose both it and the state.
addEventListener("beforeunload", () => flushPendingWrite());

// Navigation to an anchor creates an entry without state, so the state is written again.
addEventListener("hashchange", () => {
  if (entryUrl && !hasCodeFragment(entryUrl)) entryUrl.hash = location.hash;
  writeHistoryState("jumped", true);
});
