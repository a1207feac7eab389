/** Turns the reader's use of a scene's controls and buttons into changes of state. */

import { delegateClick, queryRequired } from "../page/dom";
import { retryStalledDownloads } from "../runtime/downloads";
import { formatIgnoredValue, parseControlValue } from "./controls";
import type { SceneContext } from "./scene_context";
import { resetChanges } from "./state";

/** "New data" draws a seed below this. */
const RANDOM_SEED_LIMIT = 100_000;
/** The elements whose use will probably need a run. */
const SETTING_CONTROL_SELECTOR = ".control-panel .controls, .draggable, .drag-handle, [data-set]";

/** A slider applies its value at every `input` event, without animation. Other inputs wait for `change`. */
function handleInputEvent(scene: SceneContext, event: Event): void {
  const input = event.target as HTMLInputElement;
  const control = scene.config.controls[input.name];
  const isSlider = input.type === "range";
  if (!control || (event.type === "input" && !isSlider)) return;
  const value = parseControlValue(control, input.type === "checkbox" ? String(input.checked) : input.value);
  const isValid = value !== undefined;
  scene.showWarnings(
    isValid ? [] : [formatIgnoredValue(input.name, input.value, `it must be ${control.allowed}`)],
  );
  // Rendering the unchanged state puts the previous value back in an invalid input.
  scene.changeValues(isValid ? { [input.name]: value } : {}, !isSlider);
}

/** Starts the first run as soon as a control is pressed or focused, before its value changes. */
function handleControlActivation({ config, runController }: SceneContext, { target }: Event): void {
  const isSettingControl = (target as Element).closest(SETTING_CONTROL_SELECTOR);
  if (isSettingControl && runController.isStatic && !config.hasStoredRuns) runController.requestRun();
}

export function addInputHandlers(scene: SceneContext): void {
  const { root, config } = scene;
  for (const type of ["input", "change"])
    root.addEventListener(type, (event) => handleInputEvent(scene, event));
  for (const type of ["pointerdown", "focusin"])
    root.addEventListener(type, (event) => handleControlActivation(scene, event));
  delegateClick(root, ".settings-toggle", (button) => {
    button.ariaExpanded = String(queryRequired(root, ".control-panel").classList.toggle("open"));
  });
  delegateClick(root, "[data-set]", (button) => scene.requestValues(button.dataset.set ?? ""));
  delegateClick(root, ".skip-guess", () => scene.navigateToStep((config.guess?.step ?? 0) + 1));
  delegateClick(root, ".new-data", () => {
    scene.changeValues({ seed: Math.floor(Math.random() * RANDOM_SEED_LIMIT) });
  });
  delegateClick(root, ".reset", () => {
    scene.showWarnings([]);
    scene.figure.pinRow(undefined);
    scene.setState(resetChanges(config, scene.state));
  });
  delegateClick(root, ".retry", () => {
    retryStalledDownloads();
    scene.runController.requestRun();
  });
}
