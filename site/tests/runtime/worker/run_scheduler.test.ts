// @vitest-environment node

import { expect, onTestFinished, test, vi } from "vitest";
import type { RunMessage, RunRequest } from "../../../src/runtime/messages";
import { RunScheduler } from "../../../src/runtime/worker/run_scheduler";

const createRequest = (name: string, options = {}): RunRequest => ({
  type: "scene",
  name,
  settings: {},
  ...options,
});

/** Returns a scheduler on fake timers, at one batch a millisecond. Each run yields its name, "{}", and its name. */
function createScheduler() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  vi.stubGlobal(
    "MessageChannel",
    class {
      port1 = { onmessage() {} };
      port2 = { postMessage: () => setTimeout(() => this.port1.onmessage(), 1) };
    },
  );
  const events: string[] = [];
  const destroy = vi.fn();
  const onCrash = vi.fn();
  const createGenerator = vi.fn((requestJson: string, _file?: ArrayBuffer) => {
    const eventJson = JSON.stringify({ type: "output", text: JSON.parse(requestJson).name });
    return Object.assign([eventJson, "{}", eventJson].values(), { destroy });
  });
  const recordEvent = (message: RunMessage) =>
    events.push(`${message.runId}:${message.type === "output" ? message.text : message.type}`);
  const scheduler = new RunScheduler({ onMessage: recordEvent, onRunStart() {}, onCrash });
  const attachSession = () => scheduler.attachSession({ handle_request: createGenerator, merge_draws() {} });
  return { scheduler, attachSession, events, createGenerator, destroy, onCrash };
}

test("runs wait for Python, and then the newest goes first", () => {
  const { scheduler, attachSession, events, destroy } = createScheduler();
  scheduler.addRun({ channel: "a", runId: 1 }, createRequest("older"));
  scheduler.addRun({ channel: "b", runId: 2 }, createRequest("newer"));
  vi.runAllTimers();
  expect(events).toEqual([]);
  attachSession();
  vi.runAllTimers();
  expect(events).toEqual(["2:newer", "2:newer", "2:done", "1:older", "1:older", "1:done"]);
  expect(destroy).toHaveBeenCalledTimes(2);
});

test("a run replaces the one on its channel between batches, and frees its generator", () => {
  const { scheduler, attachSession, events, destroy } = createScheduler();
  attachSession();
  scheduler.addRun({ channel: "a", runId: 1 }, createRequest("older"));
  vi.advanceTimersByTime(1);
  scheduler.addRun({ channel: "a", runId: 2 }, createRequest("newer"));
  expect(destroy).toHaveBeenCalledOnce();
  vi.runAllTimers();
  expect(events).toEqual(["1:older", "2:newer", "2:newer", "2:done"]);
});

test("a run waits for its bundles, and its file is passed outside the JSON", () => {
  const { scheduler, attachSession, createGenerator } = createScheduler();
  const file = new ArrayBuffer(1);
  attachSession();
  scheduler.addRun(
    { channel: "a", runId: 1 },
    createRequest("run", { type: "file", file, bundles: ["tables"] }),
  );
  vi.runAllTimers();
  expect(createGenerator).not.toHaveBeenCalled();
  scheduler.markBundleInstalled("tables");
  vi.runAllTimers();
  expect(createGenerator).toHaveBeenCalledExactlyOnceWith(expect.not.stringContaining('"file":'), file);
});

test("pauseMs delays a run after its first batch only", () => {
  const { scheduler, attachSession, events } = createScheduler();
  attachSession();
  scheduler.addRun({ channel: "a", runId: 1 }, createRequest("drag", { pauseMs: 100 }));
  vi.advanceTimersByTime(100);
  expect(events).toEqual(["1:drag"]);
  vi.advanceTimersByTime(10);
  expect(events).toEqual(["1:drag", "1:drag", "1:done"]);
});

test("an exception that escapes from Python is reported once, as a crash", () => {
  const { scheduler, attachSession, createGenerator, onCrash } = createScheduler();
  const error = new Error("fatal");
  createGenerator.mockImplementation(() => {
    throw error;
  });
  attachSession();
  scheduler.addRun({ channel: "a", runId: 1 }, createRequest("run"));
  vi.runAllTimers();
  expect(onCrash).toHaveBeenCalledExactlyOnceWith(error);
});
