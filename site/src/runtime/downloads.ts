/**
 * Downloads scripts, and detects when the downloads stall.
 *
 * A script element reports no progress, so a stall is a period of `STALL_TIMEOUT_SECONDS` in which no download ends.
 */

const STALL_TIMEOUT_SECONDS = 20;
export const STALL_MESSAGE = `The download is slow or has stalled: nothing has arrived for ${STALL_TIMEOUT_SECONDS}\u00a0s.`;
/** A deployment renames the files, and a script's error does not distinguish that from a network failure. */
export const RELOAD_ADVICE = "If the site has been updated, reload the page.";
/** The failure reason, worded for the user, when an asset cannot be loaded. */
export const MISSING_FILE = "a file did not arrive";

/** For each download in progress, the function that requests it again. */
const retryFunctions = new Set<() => void>();
const stallListeners: (() => void)[] = [];
let hasStalled = false;
let stallTimerId = 0;

export const isStalled = () => hasStalled;

/** Calls `listener` whenever `isStalled` changes. */
export function addStallListener(listener: () => void): void {
  stallListeners.push(listener);
}

function setStalled(value: boolean): void {
  if (value === hasStalled) return;
  hasStalled = value;
  for (const listener of stallListeners) listener();
}

function restartStallTimer(): void {
  clearTimeout(stallTimerId);
  setStalled(false);
  if (retryFunctions.size) stallTimerId = setTimeout(() => setStalled(true), 1000 * STALL_TIMEOUT_SECONDS);
}

/** If the downloads have stalled, requests each again. The earlier requests continue, since they may only be slow. */
export function retryStalledDownloads(): void {
  if (!hasStalled) return;
  for (const retryDownload of retryFunctions) retryDownload();
  restartStallTimer();
}

/**
 * Runs the script at `url`. Resolves when any request for it has loaded, or when the latest has failed.
 *
 * @param shouldBypassCache Whether to add a unique query, because the HTTP cache may hold a corrupt copy.
 */
export function downloadScript(url: string, shouldBypassCache: boolean): Promise<void> {
  return new Promise((resolve) => {
    const scripts: HTMLScriptElement[] = [];
    const finishDownload = () => {
      for (const script of scripts) script.remove();
      if (retryFunctions.delete(retryDownload)) restartStallTimer();
      resolve();
    };
    const requestScript = (src: string) => {
      const script = Object.assign(document.createElement("script"), { src, onload: finishDownload });
      script.onerror = () => {
        if (script === scripts.at(-1)) finishDownload();
      };
      scripts.push(script);
      document.head.append(script);
    };
    const retryDownload = () => requestScript(`${url}?retry=${Date.now()}`);
    retryFunctions.add(retryDownload);
    if (retryFunctions.size === 1) restartStallTimer();
    if (shouldBypassCache) retryDownload();
    else requestScript(url);
  });
}
