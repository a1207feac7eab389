/**
 * Loads the build's assets by name.
 *
 * An asset is a classic script that calls `dmlAsset(name, value)`, because neither a module nor `fetch` works both
 * from a file: URL and in a sandboxed frame. A page lists its assets' URLs in `#dml-assets`, or, if it is a single
 * file, holds their source in `<script type="text/plain" data-asset="NAME">`.
 */

import { queryAll } from "../page/dom";
import { downloadScript, MISSING_FILE } from "./downloads";

/** The values that asset scripts have registered, until their loader collects them. */
const registeredValues = new Map<string, unknown>();
const cachedAssets = new Map<string, Promise<unknown>>();
/** The assets of which the browser's HTTP cache may hold a corrupt copy. */
const invalidatedNames = new Set<string>();

Object.assign(window, { dmlAsset: (name: string, value: unknown) => registeredValues.set(name, value) });

function readAssetUrls(): Record<string, string> {
  return JSON.parse(document.getElementById("dml-assets")?.textContent ?? "{}");
}

function evaluateScript(source: string): void {
  const script = Object.assign(document.createElement("script"), { textContent: source });
  document.head.append(script);
  script.remove();
}

/** Returns the names of this page's assets, in the order in which the build listed them. */
export function listAssetNames(): string[] {
  const inlineNames = queryAll(document, "script[data-asset]").map(({ dataset }) => dataset.asset ?? "");
  return [...Object.keys(readAssetUrls()), ...inlineNames];
}

/**
 * Loads an asset without keeping its value. Use it for a large value that the caller keeps or passes on.
 *
 * @throws An error with the message `MISSING_FILE`, if the script fails to load or to register `name`.
 */
export async function loadUncachedAsset<T>(name: string): Promise<T> {
  const inlineScript = document.querySelector(`script[data-asset="${name}"]`);
  if (inlineScript) evaluateScript(inlineScript.textContent);
  else await downloadScript(readAssetUrls()[name], invalidatedNames.has(name));
  const value = registeredValues.get(name);
  if (registeredValues.delete(name)) return value as T;
  invalidateAsset(name);
  throw new Error(MISSING_FILE);
}

/** Loads an asset once, and shares its value between callers. After a failure, the next call tries again. */
export function loadAsset<T>(name: string): Promise<T> {
  if (!cachedAssets.has(name)) cachedAssets.set(name, loadUncachedAsset(name));
  return cachedAssets.get(name) as Promise<T>;
}

/** Drops the cached value of `name`, and makes its later downloads bypass the HTTP cache. */
export function invalidateAsset(name: string): void {
  invalidatedNames.add(name);
  cachedAssets.delete(name);
}

/** Resolves when every `loadAsset` call has settled, including calls that are made during the wait. */
export async function waitForPendingAssets(): Promise<void> {
  for (const asset of cachedAssets.values()) await asset.catch(() => {});
}
