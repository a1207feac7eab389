/**
 * The interface through which a scene's features (input, loading, sharing, printing, the lab) use the
 * scene.
 */

import type { Values } from "../runtime/result";
import type { FigureView } from "./figure_view";
import type { RunController } from "./run_controller";
import type { SceneState } from "./state";
import type { SceneConfig } from "./types";

export interface SceneContext {
  /** The <dml-scene> element. */
  readonly root: HTMLElement;
  readonly slug: string;
  readonly config: SceneConfig;
  readonly figure: FigureView;
  readonly runController: RunController;
  readonly state: SceneState;
  /** Replaces the state, renders it, and starts a run if the settings have changed. */
  setState(state: SceneState): void;
  /**
   * Records changes by the reader. The view parameters among them are animated unless `shouldAnimate`
   * is false.
   */
  changeValues(values: Values, shouldAnimate?: boolean): void;
  /** Applies a query string from a preset button or a drag, snapping each value to its control. */
  requestValues(query: string): void;
  /** Goes to a step, counting from 0. In the story, this scrolls the page. */
  navigateToStep(step: number): void;
  /** Replaces the warnings under the figure. */
  showWarnings(warnings: string[]): void;
}
