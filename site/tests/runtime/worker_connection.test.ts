/** Creating a worker, and sending it the runtime. */

import { expect, test, vi } from "vitest";
import { type Device, stubDevice } from "../support/fake_devices";
import { advanceSeconds, flushPromises, installFakeRuntime } from "../support/fake_runtime";

async function loadConnectionModule(device: Device = {}) {
  const fakes = installFakeRuntime();
  stubDevice(device);
  return { ...fakes, ...(await import("../../src/runtime/worker_connection")) };
}

test("spawnWorker sends each part's chunks in order, and each bundle once", async () => {
  const { spawnWorker, workers } = await loadConnectionModule();
  const connection = spawnWorker(vi.fn());
  connection.installBundle("tables");
  connection.installBundle("tables");
  await flushPromises();
  const parts = workers[0].getMessagesOfType("runtimePart");
  expect(parts.map(({ name }) => name).sort()).toEqual(["app", "glue", "numpy", "stdlib", "wasm"]);
  expect(parts.find(({ name }) => name === "wasm")?.chunks).toEqual([
    "contents of wasm-0",
    "contents of wasm-1",
  ]);
  expect(workers[0].getMessagesOfType("bundle")).toMatchObject([{ name: "tables" }]);
});

test("spawnWorker downloads four files at a time, after the other assets", async () => {
  const { spawnWorker, network } = await loadConnectionModule();
  const { loadAsset } = await import("../../src/runtime/assets");
  const expectedNames = ["vega", "worker", "glue-0", "wasm-0", "wasm-1"];
  for (const name of expectedNames) network.stalledAssets.add(name);
  loadAsset("vega");
  spawnWorker(vi.fn());
  await flushPromises();
  expect(network.requests).toHaveLength(1);
  network.requests[0].respond();
  await flushPromises();
  expect(network.requests.map(({ name }) => name)).toEqual(expectedNames);
});

test.each([
  ["iPhone OS 18_3", "disableWasmGc"],
  ["iPhone OS 18_6", "runtimePart"],
])("on %s, a worker's first message is %s", async (userAgent, expectedType) => {
  const { spawnWorker, workers } = await loadConnectionModule({ userAgent });
  spawnWorker(vi.fn());
  await flushPromises();
  expect(workers[0].receivedMessages[0].type).toBe(expectedType);
});

test("a worker's error is attributed to a policy violation that follows it", async () => {
  const { spawnWorker, workers } = await loadConnectionModule();
  const onMessage = vi.fn();
  spawnWorker(onMessage);
  await flushPromises();
  workers[0].onerror?.({});
  const violation = { disposition: "enforce", effectiveDirective: "worker-src" };
  dispatchEvent(Object.assign(new Event("securitypolicyviolation"), violation));
  await advanceSeconds(1);
  expect(onMessage).toHaveBeenCalledExactlyOnceWith({
    type: "crash",
    reason: expect.stringContaining("policy"),
  });
});

test("a terminated connection delivers no message", async () => {
  const { spawnWorker, workers } = await loadConnectionModule();
  const onMessage = vi.fn();
  const connection = spawnWorker(onMessage);
  await flushPromises();
  connection.terminate();
  workers[0].emitReady();
  expect(onMessage).not.toHaveBeenCalled();
});
