/** A scene's configuration and its asset, as the builder serializes them. */

import type { ChartSpec } from "../charts/types";
import type { Result, Value, Values } from "../runtime/result";

/** The declaration of one setting or view parameter that the reader can change. */
export interface Control {
  type: "number" | "choice" | "switch" | "code";
  /** The valid values in words, to complete "it must be …". */
  allowed: string;
  label?: string;
  min?: number;
  /** For code, the maximum length in characters. */
  max?: number;
  step?: number;
  /** A choice's values. `labels` has their labels, in the same order. */
  options?: Value[];
  labels?: string[];
  /** A template for a number, in which "{}" stands for the value times `scale`. */
  unit?: string;
  scale?: number;
}

export interface Step {
  /** The value at this step of every view parameter that any step sets. */
  view: Values;
  /** The names of the visible panels. */
  show: string[];
  /** The names of the controls that the step features. */
  controls: string[];
}

/** A question that the reader answers with the control named "guess". Its step indices count from 0. */
export interface GuessConfig {
  /** The step that asks the question. */
  step: number;
  /** The step at which a slide shows the verdict. */
  answerStep: number;
  /** The names, separated by spaces, of the settings whose values would reveal the answer. */
  hiddenSettings: string;
  /**
   * A Vega expression for the right option, a list of right options, or a number to match with the
   * nearest.
   */
  answerExpression: string;
}

/** What the page needs before any asset has loaded. It is in the element's `data-config`. */
export interface SceneConfig {
  /** The initial values of the parameters that the simulation takes. */
  settings: Values;
  /** The initial values of the parameters that change only the picture. */
  view: Values;
  controls: Record<string, Control>;
  steps: Step[];
  /** Whether the scene cannot run in a browser, so that the build ran every combination of settings. */
  precomputed: boolean;
  /**
   * Whether the asset has `storedRuns`. If so, Python starts only when the reader asks for other
   * settings.
   */
  hasStoredRuns: boolean;
  guess: GuessConfig | null;
  /** Link parameters that an exported file opens with. Those in its URL take precedence. */
  initialQuery: Record<string, string>;
}

export interface Panel {
  /** A "words" panel shows the result's fragment of the same name. */
  kind: "chart" | "tiles" | "words";
  chartSpec?: ChartSpec;
  /** By the name of the readout. A caption can quote any readout as "{name}". */
  tiles?: Record<string, [caption: string, colour: string]>;
}

export interface SceneAsset {
  panels: Record<string, Panel>;
  /** Vega expressions, which the text's `data-if`, `data-unless` and `data-expression` refer to by index. */
  textExpressions: string[];
  /** The result at the initial settings. */
  result: Result;
  /** Results that the build computed. Each omits the tables that are the same as in `result`. */
  storedRuns: { settings: Values; result: Result }[];
}
