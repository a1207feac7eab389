/**
 * Downloads the Python runtime, once per page: a second or restarted worker reuses it.
 *
 * The runtime is the worker's script and five parts. A script element reports no progress, so the build splits each
 * part into chunks, which are the assets `PART-0`, `PART-1` and so on.
 */

import { invalidateAsset, listAssetNames, loadUncachedAsset, waitForPendingAssets } from "./assets";

const WORKER_ASSET = "worker";
const CHUNK_ASSET = /^(glue|wasm|stdlib|numpy|app)-\d+$/;
/** Few enough that files arrive in order, so that the interpreter starts while NumPy is still downloading. */
const MAX_CONCURRENT_DOWNLOADS = 4;

export interface RuntimeFiles {
  /** The JavaScript that the worker runs. */
  workerSource: Promise<string>;
  /** The chunks of each part, in order, by the part's name. */
  parts: Map<string, Promise<string>[]>;
}

/** The contents of each of the runtime's assets, by name. */
let downloads: Map<string, Promise<string>> | undefined;
let downloadedFraction = 0;
const progressListeners: (() => void)[] = [];

/** Returns the fraction of the runtime's files that have arrived, from 0 to 1. */
export const getDownloadProgress = () => downloadedFraction;

/** Calls `listener` whenever one of the runtime's files arrives. */
export function addProgressListener(listener: () => void): void {
  progressListeners.push(listener);
}

function startDownloads(): Map<string, Promise<string>> {
  const names = listAssetNames().filter((name) => name === WORKER_ASSET || CHUNK_ASSET.test(name));
  const files: Promise<string>[] = [];
  let downloadedCount = 0;
  const reportProgress = () => {
    downloadedFraction = ++downloadedCount / names.length;
    for (const listener of progressListeners) listener();
  };
  downloadedFraction = 0;
  for (const [index, name] of names.entries()) {
    const file = Promise.resolve(files[index - MAX_CONCURRENT_DOWNLOADS])
      .then(waitForPendingAssets) // the charts' assets are small and needed sooner, so they go first
      .then(() => loadUncachedAsset<string>(name));
    file.then(reportProgress, () => {}); // the caller of downloadRuntime reports a failure
    files.push(file);
  }
  return new Map(names.map((name, index) => [name, files[index]]));
}

/** Starts the download unless it has started already, and returns a promise for each file. */
export function downloadRuntime(): RuntimeFiles {
  downloads ??= startDownloads();
  const parts: RuntimeFiles["parts"] = new Map();
  for (const [name, chunk] of downloads) {
    const partName = CHUNK_ASSET.exec(name)?.[1];
    if (partName) parts.set(partName, [...(parts.get(partName) ?? []), chunk]);
  }
  return { workerSource: downloads.get(WORKER_ASSET) as Promise<string>, parts };
}

/** Call after Python fails to start, so that the next download fetches every file and bypasses the HTTP cache. */
export function discardRuntime(): void {
  for (const name of downloads?.keys() ?? []) invalidateAsset(name);
  downloads = undefined;
}
