/**
 * A scene's state, and pure functions of it. The figure, the controls and the URL are all derived from
 * it.
 */

import type { Values } from "../runtime/result";
import type { SceneConfig } from "./types";

/** It is stored in the browser's history entry. Step indices count from 0. */
export interface SceneState {
  /** The values that the link or the export set. Reset returns to them. */
  base: Values;
  /** The step at which the link opened. */
  baseStep: number;
  step: number;
  /** The values that the reader has set since, including a guess. */
  changes: Values;
}

export const INITIAL_STATE: SceneState = { base: {}, baseStep: 0, step: 0, changes: {} };

function filterByName(values: Values, shouldKeep: (name: string) => boolean): Values {
  return Object.fromEntries(Object.entries(values).filter(([name]) => shouldKeep(name)));
}

/** Returns `values` without the view parameters that the steps set. */
function omitStepParameters(config: SceneConfig, step: number, values: Values): Values {
  return filterByName(values, (name) => !(name in config.steps[step].view));
}

/** Returns every setting and view parameter at a step, as if no link or reader had changed any. */
export function getDefaultValues(config: SceneConfig, step: number): Values {
  return { ...config.view, ...config.steps[step].view, ...config.settings };
}

/**
 * Returns every setting and view parameter. A link's value for one that the steps set holds at its
 * step only.
 */
export function getValues(config: SceneConfig, { base, baseStep, step, changes }: SceneState): Values {
  const linkValues = step === baseStep ? base : omitStepParameters(config, step, base);
  return { ...getDefaultValues(config, step), ...linkValues, ...changes };
}

/** Keeps the order of `defaults`, so that equal values have equal JSON. */
function selectValues(values: Values, defaults: Values): Values {
  return Object.fromEntries(Object.keys(defaults).map((name) => [name, values[name]]));
}

export function getSettings(config: SceneConfig, state: SceneState): Values {
  return selectValues(getValues(config, state), config.settings);
}

export function getViewParameters(config: SceneConfig, state: SceneState): Values {
  return selectValues(getValues(config, state), config.view);
}

export function applyChanges(state: SceneState, values: Values): SceneState {
  return { ...state, changes: { ...state.changes, ...values } };
}

/** Returns the state at another step, which overrides the reader's changes to the parameters that it sets. */
export function moveToStep(config: SceneConfig, state: SceneState, step: number): SceneState {
  return { ...state, step, changes: omitStepParameters(config, step, state.changes) };
}

/** Returns the state without the reader's changes, except for code that they have typed. */
export function resetChanges(config: SceneConfig, state: SceneState): SceneState {
  return { ...state, changes: filterByName(state.changes, (name) => config.controls[name]?.type === "code") };
}

/** The answer to a scene's question is concealed until the reader guesses or passes the step that asks. */
export function isAnswerConcealed(config: SceneConfig, state: SceneState): boolean {
  return config.guess !== null && state.step <= config.guess.step && getValues(config, state).guess === null;
}

/**
 * Returns the names of the controls whose values would reveal a concealed answer, unless the reader
 * set them.
 */
export function listMaskedControls(config: SceneConfig, state: SceneState): string[] {
  if (!config.guess || !isAnswerConcealed(config, state)) return [];
  return config.guess.hiddenSettings.split(" ").filter((name) => !(name in state.changes));
}

/**
 * Whether a panel's static chart, which is drawn at the last step that shows it, matches the state's
 * view.
 */
export function isStaticChartCurrent(config: SceneConfig, state: SceneState, panelName: string): boolean {
  const drawnStep = config.steps.findLastIndex(({ show }) => show.includes(panelName));
  const drawnValues = getDefaultValues(config, drawnStep);
  const values = getValues(config, state);
  return Object.keys(config.view).every((name) => name === "guess" || values[name] === drawnValues[name]);
}
