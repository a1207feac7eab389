/** The main worker's client: message handling, the watchdog, failed downloads and the second worker. */

import { describe, expect, test, vi } from "vitest";
import type { RunRequest } from "../../src/runtime/messages";
import type { Result } from "../../src/runtime/result";
import { type Device, stubDevice } from "../support/fake_devices";
import { advanceSeconds, flushPromises, installFakeRuntime, RUNTIME_ASSETS } from "../support/fake_runtime";

const SCENE_REQUEST: RunRequest = { type: "scene", name: "slope", settings: {} };
const FILE_REQUEST: RunRequest = { type: "file", name: "run", settings: {}, file: new ArrayBuffer(0) };
const RESULT = { note: "100 rows" } as Result;

async function loadClient(device: Device = {}) {
  const { network, workers } = installFakeRuntime();
  stubDevice(device);
  const python = await import("../../src/runtime/python");
  async function startRun(request = SCENE_REQUEST, channel = "slope") {
    const listener = {
      onLoading: vi.fn(),
      onStart: vi.fn(),
      onResult: vi.fn(),
      onDone: vi.fn(),
      onRefusal: vi.fn(),
      onFailure: vi.fn(),
    };
    python.startRun(channel, request, listener);
    await flushPromises();
    return listener;
  }
  return { network, workers, python, startRun };
}

/** Returns a client whose worker has started, and is busy with `request`. */
async function loadBusyClient({
  request = SCENE_REQUEST as RunRequest,
  importSeconds = 0.5,
  device = {},
} = {}) {
  const client = await loadClient(device);
  const listener = await client.startRun(request);
  const [worker] = client.workers;
  worker.emitReady(importSeconds);
  return { ...client, listener, worker };
}

describe("a run", () => {
  test("reports the download's progress, and starts when Python is ready", async () => {
    const { network, workers, startRun } = await loadClient();
    network.stalledAssets.add("app-0");
    const listener = await startRun();
    expect(listener.onLoading).toHaveBeenLastCalledWith("Downloading Python, once: 86%…");
    network.getRequests("app-0")[0].respond();
    await flushPromises();
    expect(listener.onLoading).toHaveBeenLastCalledWith("Starting Python in your browser…");
    expect(listener.onStart).not.toHaveBeenCalled();
    workers[0].emitReady();
    expect(listener.onStart).toHaveBeenCalledOnce();
  });

  test.each([
    [{ type: "done" }, "onDone", []],
    [{ type: "refusal", message: "Too few rows.", line: 0 }, "onRefusal", ["Too few rows."]],
    [{ type: "error", message: "x".repeat(200) }, "onFailure", ["x".repeat(160)]],
  ] as const)("ends with %o, and leaves the worker idle", async (event, callbackName, expectedArguments) => {
    const { python, worker, listener } = await loadBusyClient();
    const onIdle = vi.fn();
    python.waitUntilIdle().then(onIdle);
    worker.emitRunEvent({ type: "result", result: RESULT });
    await flushPromises();
    expect(onIdle).not.toHaveBeenCalled();
    worker.emitRunEvent(event);
    worker.emitRunEvent({ type: "done" });
    await advanceSeconds(60);
    expect(listener.onResult).toHaveBeenCalledExactlyOnceWith(RESULT);
    expect(listener[callbackName]).toHaveBeenCalledExactlyOnceWith(...expectedArguments);
    expect(onIdle).toHaveBeenCalledOnce();
    expect(worker.isTerminated).toBe(false);
  });

  test.each([
    ["scene", 1, SCENE_REQUEST],
    ["file", 0, FILE_REQUEST],
  ])("of a %s gets %i results of the run that it replaced, and not its end", async (_, count, request) => {
    const { worker, startRun } = await loadBusyClient({ request });
    const listener = await startRun(request);
    worker.emitRunEvent({ type: "result", result: RESULT }, 0);
    worker.emitRunEvent({ type: "done" }, 0);
    expect(listener.onResult).toHaveBeenCalledTimes(count);
    expect(listener.onDone).not.toHaveBeenCalled();
  });

  test("that is cancelled gets no more events", async () => {
    const { python, worker, listener } = await loadBusyClient();
    expect([python.cancelRun("slope"), python.cancelRun("slope")]).toEqual([true, false]);
    worker.emitRunEvent({ type: "result", result: RESULT });
    await flushPromises();
    expect(worker.getMessagesOfType("cancel")).toEqual([{ type: "cancel", channel: "slope" }]);
    expect(listener.onResult).not.toHaveBeenCalled();
  });

  test("that is aborted restarts the worker with the other runs, and downloads nothing", async () => {
    const { python, network, workers, startRun } = await loadBusyClient();
    await startRun(FILE_REQUEST, "upload");
    python.abortRun("upload");
    await flushPromises();
    expect(workers[0].isTerminated).toBe(true);
    expect(workers[1].getMessagesOfType("run")).toMatchObject([{ channel: "slope" }]);
    expect(network.requests).toHaveLength(RUNTIME_ASSETS.length);
  });

  test("fails with the last line of a crash, as does every other run", async () => {
    const { worker, listener, startRun } = await loadBusyClient();
    const otherListener = await startRun(SCENE_REQUEST, "other");
    worker.emitMessage({ type: "crash", reason: "Traceback\n  File\nSystemError: fatal\n" });
    for (const { onFailure } of [listener, otherListener])
      expect(onFailure).toHaveBeenCalledExactlyOnceWith("SystemError: fatal");
  });
});

describe("the watchdog", () => {
  test.each([
    ["a scene", 12, {}],
    ["a scene on a slow device", 36, { importSeconds: 3 }],
    ["a file", 600, { request: FILE_REQUEST }],
  ])("fails %s after %i s of silence", async (_, timeoutSeconds, options) => {
    const { listener } = await loadBusyClient(options);
    await advanceSeconds(timeoutSeconds - 1);
    expect(listener.onFailure).not.toHaveBeenCalled();
    await advanceSeconds(1);
    expect(listener.onFailure).toHaveBeenCalledExactlyOnceWith("it stopped answering");
  });

  test("allows 120 s for start-up, counted from the end of the download", async () => {
    const { network, startRun } = await loadClient();
    network.stalledAssets.add("app-0");
    const listener = await startRun();
    await advanceSeconds(200);
    network.getRequests("app-0")[0].respond();
    await advanceSeconds(119);
    expect(listener.onFailure).not.toHaveBeenCalled();
    await advanceSeconds(1);
    expect(listener.onFailure).toHaveBeenCalledOnce();
  });

  test("is reset by a message, but not by a new run, and the next run gets a new worker", async () => {
    const { workers, startRun } = await loadBusyClient();
    await advanceSeconds(11);
    workers[0].emitRunEvent({ type: "result", result: RESULT });
    await advanceSeconds(11);
    const listener = await startRun();
    await advanceSeconds(1);
    expect(listener.onFailure).toHaveBeenCalledOnce();
    const retryListener = await startRun();
    workers[1].emitReady();
    workers[1].emitRunEvent({ type: "done" });
    expect(workers[0].isTerminated).toBe(true);
    expect(retryListener.onDone).toHaveBeenCalledOnce();
  });

  test("does not count time asleep", async () => {
    const { listener } = await loadBusyClient();
    const wakeTime = 30 * 60_000;
    vi.setSystemTime(Date.now() + wakeTime);
    vi.spyOn(performance, "now").mockReturnValue(wakeTime);
    await advanceSeconds(11);
    expect(listener.onFailure).not.toHaveBeenCalled();
  });

  test("does not count time in a hidden tab", async () => {
    const { listener } = await loadBusyClient();
    const isHidden = vi.spyOn(document, "hidden", "get").mockReturnValue(true);
    await advanceSeconds(60);
    isHidden.mockReturnValue(false);
    await advanceSeconds(11);
    expect(listener.onFailure).not.toHaveBeenCalled();
  });
});

describe("a failed download", () => {
  test("advises a reload, and the next run bypasses the HTTP cache", async () => {
    const { python, network, workers, startRun } = await loadClient();
    network.missingAssets.add("numpy-0");
    const listener = await startRun();
    await advanceSeconds(1);
    expect(python.describeFailure(listener.onFailure.mock.calls[0][0])).toBe(
      "Python could not run (a file did not arrive). If the site has been updated, reload the page.",
    );
    network.missingAssets.clear();
    await startRun();
    for (const name of RUNTIME_ASSETS) expect(network.getRequests(name)[1].url).toContain("?retry=");
    expect(workers[1].getMessagesOfType("runtimePart")).toHaveLength(5);
  });
});

describe("the second worker", () => {
  async function offerStudy(seconds: number, device: Device = {}) {
    const client = await loadBusyClient({ device });
    client.worker.emitRunEvent({ type: "result", result: RESULT, studies: [{ seconds, study: "encoded" }] });
    await flushPromises();
    return client;
  }

  test("sends its draws to the main worker, and stops when the run ends", async () => {
    const [mainWorker, secondWorker] = (await offerStudy(5)).workers;
    const [{ channel, request }] = secondWorker.getMessagesOfType("run");
    expect(request).toEqual({ type: "study", name: "slope", study: "encoded" });
    secondWorker.emitRunEvent({ type: "draws", draws: "ab" });
    mainWorker.emitRunEvent({ type: "done" });
    await flushPromises();
    expect(mainWorker.getMessagesOfType("draws")).toEqual([{ type: "draws", draws: "ab" }]);
    expect(secondWorker.getMessagesOfType("cancel")).toEqual([{ type: "cancel", channel }]);
  });

  test.each([
    ["a short study", 1, {}],
    ["a handheld", 5, { hasTouchScreen: true }],
  ])("does not start for %s", async (_, seconds, device) => {
    expect((await offerStudy(seconds, device)).workers).toHaveLength(1);
  });

  test("can crash without failing the run", async () => {
    const { workers, listener } = await offerStudy(5);
    workers[1].emitMessage({ type: "crash", reason: "out of memory" });
    await flushPromises();
    expect(workers.map(({ isTerminated }) => isTerminated)).toEqual([false, true]);
    expect(listener.onFailure).not.toHaveBeenCalled();
  });
});
