/** Tests of an embedded <dml-scene> as a whole. Python, the asset loader and the history are stubs. */

import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { queryRequired } from "../../src/page/dom";
import type { Values } from "../../src/runtime/result";
import { getVisibleText } from "../../src/scene/live_text";
import { SceneElement } from "../../src/scene/scene_element";
import { CONFIG, createResult } from "../support/scene_config";
import { createVega } from "../support/vega";

const python = vi.hoisted(() => ({
  startRun: vi.fn(),
  startWorker: vi.fn(),
  describeFailure: (reason: string) => reason,
}));
const historyState = vi.hoisted(() => new Map<string, unknown>());
vi.mock("../../src/runtime/python", () => python);
vi.mock("../../src/page/history", () => ({
  readHistoryState: (name: string) => historyState.get(name),
  writeHistoryState: (name: string, value: unknown) => historyState.set(name, value),
}));
vi.mock("../../src/runtime/assets", () => ({
  loadAsset: async (name: string) => (name === "vega" ? vega : SCENE_ASSET),
}));

const vega = createVega();
const SCENE_ASSET = {
  panels: {},
  textExpressions: ["r.slope > 2"],
  result: createResult({}, { settings: undefined }),
  storedRuns: [],
};
const SCENE_CONTENT = `
  <p class="titles"><span></span><span></span><span></span></p>
  <div data-panel="tiles"></div><div data-panel="verdict"></div>
  <p class="status"><span></span><button class="retry" hidden></button></p><p class="note"></p>
  <button data-step-delta="1"></button><button data-step-index="0"></button>
  <div data-step="1"><span data-live="slope"></span><span data-if="0" hidden>, which is large</span></div>
  <div data-step="2"></div><div data-step="3"></div>
  <fieldset class="choice">
    <input type="radio" name="guess" value="0.5"><input type="radio" name="guess" value="1.5">
  </fieldset>
  <button class="skip-guess"></button><p class="verdict" hidden><b></b></p>
  <button data-play="zoom" data-seconds="2">Play</button><button data-set="n=240&confounded=toggle"></button>
  <label class="slider"><span class="value"></span><input type="range" name="theta" min="-1" max="2" step="0.05"></label>
  <label class="field"><input type="number" name="n"></label>
  <button class="reset"></button><button class="new-data"></button>
  <details class="share">
    <button data-copy="link"></button><button data-save="csv"></button><select></select>
    <textarea hidden></textarea><p role="status"></p><a class="own-page" href="https://example.test/demo.html"></a>
  </details>`;

beforeEach(() => {
  vi.resetAllMocks();
  vi.useFakeTimers();
  historyState.clear();
  delete document.body.dataset.mode;
  // A scene never removes its window listeners, so an earlier test's scene would consume the key presses.
  const listeners = new AbortController();
  const addListener = addEventListener;
  vi.stubGlobal("addEventListener", (type: string, listener: EventListener) =>
    addListener(type, listener, { signal: listeners.signal }),
  );
  return () => listeners.abort();
});
afterEach(() => void vi.useRealTimers());

const advanceTime = (milliseconds = 200) => vi.advanceTimersByTimeAsync(milliseconds);
const queryElement = <T extends HTMLElement = HTMLElement>(selector: string) =>
  queryRequired<T>(document, selector);
const getActiveStep = () => queryElement("[data-step].active").dataset.step;

/** Upgrades a parsed element in place, as a browser does. happy-dom would construct it before its content. */
function upgradeElement(element: HTMLElement): SceneElement {
  function returnElement() {
    return Object.setPrototypeOf(element, SceneElement.prototype);
  }
  Object.setPrototypeOf(SceneElement, returnElement);
  const scene = new SceneElement();
  scene.connectedCallback();
  return scene;
}

/** Opens the scene as a link with `query` would, and draws it. */
async function openScene(query = "", config = CONFIG): Promise<SceneElement> {
  history.replaceState(null, "", `?${query}`);
  document.body.innerHTML = `<dml-scene name="demo" class="embed" data-state="static">${SCENE_CONTENT}</dml-scene>`;
  queryElement("dml-scene").dataset.config = JSON.stringify(config);
  const scene = upgradeElement(queryElement("dml-scene"));
  await scene.figure.activate();
  return scene;
}

async function setInput(name: string, value: number | string): Promise<void> {
  const radio = document.querySelector<HTMLInputElement>(`[type=radio][name=${name}][value="${value}"]`);
  const input = radio ?? Object.assign(queryElement<HTMLInputElement>(`[name=${name}]`), { value });
  input.dispatchEvent(new Event("change", { bubbles: true }));
  await advanceTime();
}

/** Plays Python's side of the latest run. Returns that run's settings. */
async function completeRun(): Promise<Values> {
  const [, { settings }, listener] = python.startRun.mock.lastCall ?? [];
  listener.onStart();
  listener.onResult(createResult(settings));
  listener.onDone();
  await advanceTime();
  return settings;
}

function pressKey(key: string, target: Element, modifiers = {}): void {
  target.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true, ...modifiers }));
}

describe("settings", () => {
  test("the text follows a new setting only once its result has arrived", async () => {
    await openScene();
    await setInput("theta", 2);
    expect(getVisibleText(queryElement('[data-step="1"]'))).toBe("1.50");
    await completeRun();
    expect(getVisibleText(queryElement('[data-step="1"]'))).toBe("3.00, which is large");
  });

  test("an invalid entry is replaced by the previous value, with a warning and no run", async () => {
    await openScene();
    await setInput("n", 7);
    expect(queryElement(".note").textContent).toBe(
      "Ignored n=7: it must be a whole number from 125 to 8000.",
    );
    expect(queryElement<HTMLInputElement>("[name=n]").value).toBe("500");
    expect(python.startRun).not.toHaveBeenCalled();
  });

  test("markup in a link is shown as text", async () => {
    await openScene("theta=<b>1</b>&n=250");
    expect(queryElement(".note").textContent).toContain("theta=<b>1</b>");
    expect(queryElement(".note").children).toHaveLength(0);
    expect(queryElement<HTMLInputElement>("[name=n]").value).toBe("250");
  });

  test("a preset snaps and toggles, New data changes the seed, and Reset returns to the link", async () => {
    const scene = await openScene("theta=1");
    vi.spyOn(Math, "random").mockReturnValue(0.5);
    scene.figure.pinRow("weeks 1");
    const settingsByButton = [];
    for (const selector of ["[data-set]", ".new-data", ".reset"]) {
      queryElement(selector).click();
      await advanceTime();
      settingsByButton.push(await completeRun());
    }
    expect(settingsByButton).toEqual([
      { theta: 1, n: 250, confounded: false, seed: 1 },
      { theta: 1, n: 250, confounded: false, seed: 50_000 },
      { theta: 1, n: 500, confounded: true, seed: 1 },
    ]);
    expect(scene.figure.pinnedKey).toBeUndefined();
  });

  test("a link overrides an export's initial query, and the history overrides both", async () => {
    const config = { ...CONFIG, initialQuery: { n: "250", step: "2" } };
    await openScene("n=375", config);
    expect([queryElement<HTMLInputElement>("[name=n]").value, getActiveStep()]).toEqual(["375", "2"]);
    await setInput("n", 1000);
    await openScene("n=375", config);
    expect(queryElement<HTMLInputElement>("[name=n]").value).toBe("1000");
  });
});

describe("the guess", () => {
  test("conceals the answer and masks its slider, until it is made", async () => {
    const scene = await openScene();
    expect([scene.hasAttribute("data-concealed"), queryElement(".slider .value").textContent]).toEqual([
      true,
      "?",
    ]);
    await setInput("guess", 1.5);
    expect([scene.hasAttribute("data-concealed"), queryElement(".slider .value").textContent]).toEqual([
      false,
      "0.5",
    ]);
    expect(queryElement(".verdict").dataset.verdict).toBe("wrong");
  });

  test("is judged again for each new result", async () => {
    await openScene("guess=1.5");
    await setInput("theta", 1.5);
    await completeRun();
    expect([queryElement(".verdict").dataset.verdict, queryElement(".verdict").textContent]).toEqual([
      "right",
      "Right: “High”.",
    ]);
  });

  test("can be skipped, which reveals the answer without a verdict", async () => {
    const scene = await openScene();
    queryElement(".skip-guess").click();
    expect([getActiveStep(), scene.hasAttribute("data-concealed"), queryElement(".verdict").hidden]).toEqual([
      "2",
      false,
      true,
    ]);
  });

  test("is not judged on a slide until the step that answers", async () => {
    document.body.dataset.mode = "slide";
    await openScene("guess=0.5");
    const verdicts = [0, 1, 2].map(() => {
      const { verdict } = queryElement(".verdict").dataset;
      queryElement("[data-step-delta]").click();
      return verdict;
    });
    expect(verdicts).toEqual([undefined, undefined, "right"]);
  });
});

describe("steps", () => {
  test("a step shows its panels and features its controls, and the last has no next", async () => {
    await openScene();
    queryElement("[data-step-delta]").click();
    expect(queryElement(".slider").classList).toContain("featured");
    queryElement("[data-step-delta]").click();
    queryElement("[data-step-delta]").click();
    expect([getActiveStep(), queryElement("[data-panel].active").dataset.panel]).toEqual(["3", "verdict"]);
  });

  test.each([
    ["ArrowRight", "body", {}, "2"],
    ["ArrowRight", "[name=guess]", {}, "2"],
    ["ArrowRight", "[name=theta]", {}, "1"],
    ["ArrowRight", "body", { altKey: true }, "1"],
    ["PageDown", "[name=theta]", {}, "2"],
  ])("%s on %s with %j leads to step %s", async (key, selector, modifiers, expectedStep) => {
    await openScene();
    pressKey(key, queryElement(selector), modifiers);
    expect(getActiveStep()).toBe(expectedStep);
  });
});

describe("Play", () => {
  test("continues to its end when another setting changes", async () => {
    const { figure } = await openScene();
    queryElement("[data-play]").click();
    await setInput("n", 250);
    expect(queryElement("[data-play]").textContent).toBe("Pause");
    await advanceTime(2000);
    expect([figure.parameters.values.zoom, queryElement("[data-play]").textContent]).toEqual([1, "Play"]);
  });

  test("holds its value while paused, and resumes from there", async () => {
    const { figure } = await openScene();
    const values = [];
    for (let click = 0; click < 3; click++) {
      queryElement("[data-play]").click();
      await advanceTime(500);
      values.push(figure.parameters.values.zoom);
    }
    expect(values).toEqual([expect.closeTo(0.25, 1), values[0], expect.closeTo(0.5, 1)]);
  });
});

describe("the share menu", () => {
  test("keeps the copied text up to date, and says when it has changed", async () => {
    await openScene("theta=1");
    queryElement("[data-copy]").click();
    await setInput("n", 250);
    await setInput("n", 375);
    expect(queryElement<HTMLTextAreaElement>("textarea").value).toBe(
      "https://example.test/demo.html?theta=1&n=375",
    );
    expect(queryElement(".share [role=status]").textContent).toBe("This has changed, so copy it again.");
  });

  test("declines to save a figure that does not show the current settings", async () => {
    await openScene("theta=1");
    queryElement("[data-save]").click();
    expect(queryElement(".share [role=status]").textContent).toContain("does not show these settings yet");
  });
});
