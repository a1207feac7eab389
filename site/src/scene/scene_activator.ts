/** Decides when a scene loads its charts, starts Python and runs, from its distance to the viewport. */

import { firstScrollOnPhone, shouldDeferRuntime } from "../page/device";
import { observeVisibility } from "../page/dom";
import * as python from "../runtime/python";
import type { AnimationPlayer } from "./animation_player";
import type { SceneContext } from "./scene_context";

/** Python takes longest to start, so the first draw waits up to this long for its download. */
const PYTHON_HEAD_START_MS = 400;
/** A scene is near when it is within one screen's height of the viewport. */
const NEAR_ROOT_MARGIN = "100% 0px";

export const pageLoaded = new Promise((resolve) => addEventListener("load", resolve));

export class SceneActivator {
  readonly #scene: SceneContext;
  readonly #player: AnimationPlayer;
  isVisible = false;
  #isNear = false;

  constructor(scene: SceneContext, player: AnimationPlayer) {
    this.#scene = scene;
    this.#player = player;
  }

  /**
   * @param isEmbedded Whether the scene has its page to itself, and so is drawn wherever it is.
   * @param onVisible Called whenever the scene enters the viewport.
   */
  observeViewport(isEmbedded: boolean, onVisible: () => void): void {
    const { root, config, figure } = this.#scene;
    if (isEmbedded) this.#startDownloads().then(() => figure.activate());
    if (!config.hasStoredRuns) Promise.all([firstScrollOnPhone, pageLoaded]).then(() => python.startWorker());
    observeVisibility(root, NEAR_ROOT_MARGIN, (isNear) => {
      this.#isNear = isNear;
      if (!isNear) return;
      if (!isEmbedded) this.#startDownloads().then(() => this.#activateFigure());
      python.waitUntilIdle().then(() => this.#isNear && this.#startFirstRun());
    });
    observeVisibility(root, "0px", (isVisible) => {
      this.isVisible = isVisible;
      if (isVisible) {
        onVisible();
        pageLoaded.then(() => this.isVisible && this.#startFirstRun());
      } else this.#player.skipToEnd();
    });
  }

  /**
   * Requests the charts' assets and then Python, unless Python is deferred. Resolves when drawing may
   * begin.
   */
  async #startDownloads(): Promise<void> {
    await pageLoaded;
    if (shouldDeferRuntime || this.#scene.config.hasStoredRuns) return;
    // The first draw loads them again, and reports a failure.
    this.#scene.figure.loadDependencies().catch(() => {});
    const timeout = new Promise((resolve) => setTimeout(resolve, PYTHON_HEAD_START_MS));
    await Promise.race([python.startWorker(), timeout]);
  }

  /** The page's opening figure then plays by itself, unless the reader has already changed something. */
  async #activateFigure(): Promise<void> {
    await this.#scene.figure.activate();
    const hasChanges = Object.keys(this.#scene.state.changes).length > 0;
    if (this.isVisible && this.#scene.root.closest(".hero") && !hasChanges) this.#player.autoplay();
  }

  /** Reproduces the built figure in the browser, which also warms Python up for the reader's first change. */
  #startFirstRun(): void {
    const { config, runController } = this.#scene;
    const canUsePython = !shouldDeferRuntime || python.isReady() || runController.isStale;
    if (canUsePython && runController.isStatic && !config.hasStoredRuns) runController.requestRun();
  }
}
