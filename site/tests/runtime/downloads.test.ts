/** Stalled and failed downloads, as seen through `loadAsset`. */

import { expect, test, vi } from "vitest";
import { advanceSeconds, installFakeRuntime } from "../support/fake_runtime";

async function loadModules() {
  const { network } = installFakeRuntime();
  const assets = await import("../../src/runtime/assets");
  return { network, ...assets, ...(await import("../../src/runtime/downloads")) };
}

async function startStalledDownload() {
  const modules = await loadModules();
  modules.network.stalledAssets.add("vega");
  return { ...modules, asset: modules.loadAsset("vega") };
}

test("a stall is reported after 20 s in which no download ends", async () => {
  const { loadAsset, isStalled, addStallListener } = await startStalledDownload();
  const onStallChange = vi.fn();
  addStallListener(onStallChange);
  await advanceSeconds(19);
  await loadAsset("tables");
  await advanceSeconds(19);
  expect(isStalled()).toBe(false);
  await advanceSeconds(1);
  expect(isStalled()).toBe(true);
  expect(onStallChange).toHaveBeenCalledOnce();
});

test("a late arrival ends the stall", async () => {
  const { network, asset, isStalled } = await startStalledDownload();
  await advanceSeconds(20);
  network.requests[0].respond();
  expect(await asset).toBe("contents of vega");
  await advanceSeconds(60);
  expect(isStalled()).toBe(false);
});

test.each([
  ["the original request", 0],
  ["the retry", 1],
])("after a retry, a response to %s completes the download", async (_, requestIndex) => {
  const { network, asset, isStalled, retryStalledDownloads } = await startStalledDownload();
  await advanceSeconds(20);
  retryStalledDownloads();
  expect(isStalled()).toBe(false);
  expect(network.requests.map(({ url }) => url)).toEqual([
    "assets/vega.js",
    `assets/vega.js?retry=${Date.now()}`,
  ]);
  network.requests[requestIndex].respond();
  expect(await asset).toBe("contents of vega");
});

test("after a retry, a failure of the original request is ignored", async () => {
  const { network, asset, retryStalledDownloads } = await startStalledDownload();
  await advanceSeconds(20);
  retryStalledDownloads();
  network.requests[0].fail();
  await advanceSeconds(1);
  network.requests[1].respond();
  expect(await asset).toBe("contents of vega");
});

test("a retry does nothing before a stall", async () => {
  const { network, retryStalledDownloads } = await startStalledDownload();
  retryStalledDownloads();
  expect(network.requests).toHaveLength(1);
});

test("loadAsset caches a value, but not a failure", async () => {
  const { network, loadAsset, MISSING_FILE } = await loadModules();
  network.missingAssets.add("vega");
  await expect(loadAsset("vega")).rejects.toThrow(MISSING_FILE);
  network.missingAssets.clear();
  await loadAsset("vega");
  await loadAsset("vega");
  expect(network.requests.map(({ url }) => url.includes("?retry="))).toEqual([false, true]);
});
