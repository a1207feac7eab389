/** Converts between a scene's state and the query of a link, in which steps count from 1. */

import type { Values } from "../runtime/result";
import { formatIgnoredValue, parseControlValue } from "./controls";
import { getDefaultValues, getValues, type SceneState } from "./state";
import type { Control, SceneConfig } from "./types";

/** Later parameters are ignored, which bounds the work that a malformed link can cause. */
const MAX_PARAMETER_COUNT = 50;

/** Returns the query of a link to this state. It has only the values that differ from the defaults. */
export function serializeState(config: SceneConfig, state: SceneState): URLSearchParams {
  const values = getValues(config, state);
  const defaults = getDefaultValues(config, state.step);
  const changedNames = Object.keys(config.controls).filter((name) => values[name] !== defaults[name]);
  const query = new URLSearchParams(changedNames.map((name) => [name, String(values[name])]));
  // An export that opens at a later step needs even the first step spelled out.
  if (state.step || config.initialQuery.step) query.set("step", String(state.step + 1));
  return query;
}

/** Returns the declarations of all the parameters that a link may have. */
function getLinkControls({ controls, steps }: SceneConfig): Record<string, Control> {
  const max = steps.length;
  return {
    ...controls,
    step: { type: "number", min: 1, max, step: 1, allowed: `a whole number from 1 to ${max}` },
    theme: { type: "choice", options: ["light", "dark"], allowed: "light or dark" },
    mode: { type: "choice", options: ["slide", "alone"], allowed: "slide" },
  };
}

/**
 * Returns the state that a link specifies, and a warning for each unknown or invalid parameter, which
 * is ignored.
 *
 * @param query The link's `[name, text]` pairs.
 */
export function parseState(
  config: SceneConfig,
  query: Iterable<string[]>,
): { state: SceneState; warnings: string[] } {
  const controls = getLinkControls(config);
  const parameters = [...query].filter(([name]) => name !== "scene").slice(0, MAX_PARAMETER_COUNT);
  const values: Values = {};
  const warnings: string[] = [];
  for (const [name, text] of parameters) {
    if (!Object.hasOwn(controls, name)) {
      warnings.push(formatIgnoredValue(name, text, `use ${Object.keys(controls).join(", ")}`));
      continue;
    }
    const value = parseControlValue(controls[name], text);
    if (value === undefined)
      warnings.push(formatIgnoredValue(name, text, `it must be ${controls[name].allowed}`));
    else values[name] = value;
  }
  // The page applies the theme and the mode. They are only validated here.
  const { step: stepNumber = 1, theme: _theme, mode: _mode, ...base } = values;
  const step = Number(stepNumber) - 1;
  return { state: { base, baseStep: step, step, changes: {} }, warnings };
}
