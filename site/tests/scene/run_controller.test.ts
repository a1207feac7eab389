import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import type { Result, Values } from "../../src/runtime/result";
import type { FigureView } from "../../src/scene/figure_view";
import { RunController } from "../../src/scene/run_controller";
import { CONFIG, createResult } from "../support/scene_config";

const python = vi.hoisted(() => ({
  startRun: vi.fn(),
  cancelRun: vi.fn(),
  startWorker: vi.fn(),
  describeFailure: (reason: string) => `Python could not run (${reason}).`,
}));
const downloads = vi.hoisted(() => ({
  isStalled: vi.fn(),
  addStallListener: vi.fn(),
  STALL_MESSAGE: "Stalled.",
  RELOAD_ADVICE: "Reload.",
}));
vi.mock("../../src/runtime/python", () => python);
vi.mock("../../src/runtime/downloads", () => downloads);

beforeEach(() => {
  vi.resetAllMocks();
  vi.useFakeTimers();
  vi.advanceTimersByTime(1000);
});
afterEach(() => void vi.useRealTimers());

const advanceTime = (milliseconds = 0) => vi.advanceTimersByTimeAsync(milliseconds);
const listRequests = () => python.startRun.mock.calls.map(([, request]) => request);
const getListener = () => python.startRun.mock.lastCall?.[2];

/** Returns a controller with a stub figure, and functions that drive and inspect it. */
function createFixture(config = CONFIG) {
  const root = document.createElement("div");
  root.dataset.state = "static";
  root.innerHTML = '<p class="status"><span>Built.</span><button class="retry" hidden></button></p>';
  const storedRun = {
    settings: createResult({ theta: 1 }).settings,
    result: createResult({ theta: 1 }, { tables: {} }),
  };
  const figure = {
    result: undefined as Result | undefined,
    parameters: { setValues: vi.fn() },
    activate: async () => {},
    showResult: vi.fn(async (result: Result) => {
      figure.result = result;
    }),
    loadSceneAsset: vi.fn(async () => ({ result: createResult(), storedRuns: [storedRun] })),
  };
  const controller = new RunController(root, "demo", config, figure as unknown as FigureView);
  const requestSettings = (changes: Values) => {
    controller.setSettings({ ...CONFIG.settings, ...changes });
    controller.requestRun();
  };
  const getStatus = () => ({
    state: root.dataset.state,
    message: root.querySelector("span")?.textContent,
    canRetry: !root.querySelector("button")?.hidden,
    flags: ["stale", "lagging", "provisional"].filter((flag) => root.hasAttribute(`data-${flag}`)).join(" "),
  });
  return { controller, figure, requestSettings, getStatus };
}

/** Plays Python's side of the latest run, from its start to its end. */
async function completeRun(result: Result, durationMs = 50): Promise<void> {
  const listener = getListener();
  listener.onStart();
  await advanceTime(durationMs);
  listener.onResult(result);
  listener.onDone();
  await advanceTime();
}

describe("a simulated run", () => {
  test("setSettings reports whether the settings have changed", () => {
    const { controller } = createFixture();
    expect(controller.setSettings({ ...CONFIG.settings })).toBe(false);
    expect(controller.setSettings({ ...CONFIG.settings, n: 250 })).toBe(true);
  });

  test("the status goes from loading to live, and the stale figure fades meanwhile", async () => {
    const { requestSettings, getStatus, figure } = createFixture();
    requestSettings({ theta: 1 });
    getListener().onLoading("Downloading…");
    expect(getStatus()).toMatchObject({ state: "loading", message: "Downloading…", flags: "stale" });
    await advanceTime(250);
    expect(getStatus().flags).toBe("stale lagging");
    await completeRun(createResult({ theta: 1 }));
    const message = "20 datasets, simulated in your browser in 0.05\u00a0s.";
    expect(getStatus()).toEqual({ state: "live", message, canRetry: false, flags: "" });
    expect(figure.result?.readouts.slope.value).toBe(2);
  });

  test("a run of over a second reports its progress, and is provisional until it ends", async () => {
    const { requestSettings, getStatus } = createFixture();
    requestSettings({ theta: 1 });
    getListener().onStart();
    await advanceTime(1200);
    await getListener().onResult(createResult({ theta: 1 }, { note: "7 datasets" }));
    expect(getStatus()).toMatchObject({ message: "Simulating: 7 datasets so far…", flags: "provisional" });
    await getListener().onDone();
    expect(getStatus()).toMatchObject({ state: "live", flags: "" });
  });

  test("a result of the replaced run is drawn, but the figure stays stale", async () => {
    const { requestSettings, getStatus, figure } = createFixture();
    requestSettings({ theta: 2 });
    await getListener().onResult(createResult({ theta: 1 }));
    expect(figure.result?.settings?.theta).toBe(1);
    expect(getStatus().flags).toBe("stale");
  });

  test("a run that ends after the settings have changed is not reported as live", async () => {
    const { controller, requestSettings, getStatus } = createFixture();
    requestSettings({ theta: 1 });
    controller.setSettings({ ...CONFIG.settings, theta: 2 });
    await completeRun(createResult({ theta: 1 }));
    expect(getStatus()).toMatchObject({ state: "running", flags: "stale" });
  });

  test("a drag starts at most ten runs a second, and the last has the final settings", async () => {
    const { requestSettings } = createFixture();
    for (let seed = 2; seed <= 51; seed++) {
      requestSettings({ seed });
      await advanceTime(20);
    }
    await advanceTime(100);
    expect(listRequests().map(({ pauseMs }) => pauseMs)).toEqual([0, ...Array(10).fill(100)]);
    expect(listRequests().at(-1).settings.seed).toBe(51);
  });

  test("a repeat of the built figure draws only its final, merged result", async () => {
    const { requestSettings, figure } = createFixture();
    requestSettings({});
    await getListener().onResult(createResult());
    expect(figure.showResult).not.toHaveBeenCalled();
    await completeRun(createResult({}, { tables: { estimates: { value: [1] } } }));
    expect(figure.showResult).toHaveBeenCalledOnce();
    expect(Object.keys(figure.result?.tables ?? {})).toEqual(["weeks", "estimates"]);
  });

  test.each([
    [{}, 50, ["scene", "warmup"]],
    [{}, 700, ["scene"]],
    [{ theta: 1 }, 50, ["scene"]],
  ])(
    "a first run with the changes %j that takes %d ms leads to %j",
    async (changes, durationMs, expected) => {
      createFixture().requestSettings(changes);
      await completeRun(createResult(changes), durationMs);
      expect(listRequests().map(({ type }) => type)).toEqual(expected);
    },
  );

  test("getFullResult asks Python only for a table that was sampled", async () => {
    const { controller, figure } = createFixture();
    figure.result = createResult({}, { sampled: ["weeks"] });
    expect(await controller.getFullResult("readouts")).toBe(figure.result);
    const [fullResult, promise] = [createResult(), controller.getFullResult("weeks")];
    getListener().onResult(fullResult);
    expect(await promise).toBe(fullResult);
    expect(listRequests().map(({ type }) => type)).toEqual(["tables"]);
  });
});

describe("a failure", () => {
  test("reverts the figure to the settings of its last result, and offers a retry", async () => {
    const { requestSettings, getStatus, figure } = createFixture();
    requestSettings({ theta: 1 });
    await completeRun(createResult({ theta: 1 }), 100);
    requestSettings({ theta: 2 });
    getListener().onFailure("it crashed");
    expect(figure.parameters.setValues).toHaveBeenLastCalledWith({ ...CONFIG.settings, theta: 1 });
    expect(getStatus()).toEqual({
      state: "error",
      message:
        "Python could not run (it crashed). The figure and the text show an earlier run, at other settings.",
      canRetry: true,
      flags: "stale",
    });
  });

  test("offers no retry for a refusal", () => {
    const { requestSettings, getStatus } = createFixture();
    requestSettings({});
    getListener().onRefusal("Too little data.");
    const message = "Too little data. The figure and the text show an earlier run.";
    expect(getStatus()).toEqual({ state: "error", message, canRetry: false, flags: "" });
  });

  test("shows a stalled download in place of the loading status, until the stall ends", () => {
    const { requestSettings, getStatus } = createFixture();
    const setStalled = (isStalled: boolean) => {
      downloads.isStalled.mockReturnValue(isStalled);
      downloads.addStallListener.mock.lastCall?.[0]();
    };
    requestSettings({});
    getListener().onLoading("Downloading…");
    setStalled(true);
    expect(getStatus()).toMatchObject({ state: "error", message: "Stalled.", canRetry: true });
    setStalled(false);
    expect(getStatus()).toMatchObject({ state: "loading", message: "Downloading…", canRetry: false });
  });
});

describe("stored runs", () => {
  const STORED_CONFIG = { ...CONFIG, hasStoredRuns: true };

  test("are shown without Python, with the tables that they share", async () => {
    const { requestSettings, getStatus, figure } = createFixture(STORED_CONFIG);
    requestSettings({ theta: 1 });
    await advanceTime();
    const message = "20 datasets, simulated when the site was built.";
    expect(getStatus()).toMatchObject({ state: "static", message, flags: "" });
    expect(figure.result).toEqual(createResult({ theta: 1 }));
    expect(python.startRun).not.toHaveBeenCalled();
  });

  test("give way to a simulation at other settings, which a return to them cancels", async () => {
    const { requestSettings } = createFixture(STORED_CONFIG);
    requestSettings({ theta: 2 });
    await advanceTime();
    expect(listRequests()).toMatchObject([{ settings: { theta: 2 } }]);
    requestSettings({ theta: 1 });
    await advanceTime();
    expect(python.cancelRun).toHaveBeenCalledExactlyOnceWith("demo");
  });

  test("report an asset that does not load", async () => {
    const { requestSettings, getStatus, figure } = createFixture(STORED_CONFIG);
    figure.loadSceneAsset.mockRejectedValue(new Error("missing"));
    requestSettings({ theta: 1 });
    await advanceTime();
    expect(getStatus()).toMatchObject({
      state: "error",
      message: expect.stringContaining("could not be loaded"),
    });
  });
});

test("setCodeOutput waits for the first estimates, and finishes only with the last", async () => {
  const { controller, getStatus } = createFixture();
  controller.setCodeOutput(undefined, true);
  expect(getStatus()).toMatchObject({ message: "Waiting for your code…", flags: "stale" });
  expect(python.startRun).not.toHaveBeenCalled();
  controller.setCodeOutput([1], true);
  await completeRun(createResult(), 200);
  expect(getStatus().state).toBe("running");
  controller.setCodeOutput([1, 2], false);
  await completeRun(createResult(), 300);
  expect(listRequests().map(({ inputs }) => inputs)).toEqual([{ tried: [1] }, { tried: [1, 2] }]);
  expect(getStatus()).toMatchObject({ state: "live", message: expect.stringContaining("0.5\u00a0s") });
});
