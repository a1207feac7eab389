/** Detects the capabilities of the device and the restrictions on the page, which decide how Python is started. */

const MIN_MEMORY_GB_FOR_SECOND_WORKER = 4;
/** The first version of iOS without the bug that ../patches/wasm_gc.ts avoids. */
const WASM_GC_FIX_VERSION = { major: 18, minor: 6 };

// Only Chromium has these two properties.
const { connection, deviceMemory: memoryGb = MIN_MEMORY_GB_FOR_SECOND_WORKER } = navigator as {
  connection?: { saveData: boolean };
  deviceMemory?: number;
};
const isHandheld = matchMedia("(pointer: coarse)").matches;

export const isFramed = window.top !== window;
export const isPhone = isHandheld && matchMedia("(max-width: 900px), (max-height: 500px)").matches;
export const isSavingData = Boolean(connection?.saveData);

/** Whether the download of Python waits for the user, and does not start with the page. */
export const shouldDeferRuntime = isPhone || isFramed || isSavingData;

/**
 * Resolves when a phone's user first scrolls, and so is likely to need Python. In a frame or under Save-Data it
 * never resolves, so that only a touch of a control starts the download.
 */
export const firstScrollOnPhone = new Promise((resolve) => {
  if (isPhone && !isFramed && !isSavingData)
    addEventListener("scroll", resolve, { once: true, capture: true });
});

/** Whether a second Python worker is affordable. A handheld never qualifies, since its memory may be unknown. */
export const supportsSecondWorker =
  !isHandheld &&
  !isFramed &&
  navigator.hardwareConcurrency > 1 &&
  memoryGb >= MIN_MEMORY_GB_FOR_SECOND_WORKER;

/**
 * Whether this is an iPhone or iPad that is not known to run `WASM_GC_FIX_VERSION` or later. A device that requests
 * desktop sites claims to be a Mac. Only its touch screen shows otherwise, and a worker cannot detect that.
 */
export function hasWasmGcBug(): boolean {
  const { userAgent, maxTouchPoints } = navigator;
  const isIos = /iPhone|iPad|iPod/.test(userAgent) || (/Macintosh/.test(userAgent) && maxTouchPoints > 0);
  const [, major = 0, minor = 0] = (/(?: OS |Version\/)(\d+)[._](\d+)/.exec(userAgent) ?? []).map(Number);
  const isBeforeFix =
    major < WASM_GC_FIX_VERSION.major ||
    (major === WASM_GC_FIX_VERSION.major && minor < WASM_GC_FIX_VERSION.minor);
  return isIos && isBeforeFix;
}

let isWorkerBlockedByPolicy = false;
addEventListener("securitypolicyviolation", ({ disposition, effectiveDirective }) => {
  isWorkerBlockedByPolicy ||= disposition === "enforce" && /^(worker|child)-src/.test(effectiveDirective);
});

/** Returns the reason, worded for the user, if Python cannot run on this page and a retry would not help. */
export function getPythonBlockReason(): string | undefined {
  if (!("WebAssembly" in window)) return "WebAssembly is switched off in this browser, as in Lockdown Mode";
  if (isWorkerBlockedByPolicy) return "this site’s content-security policy forbids it";
}
