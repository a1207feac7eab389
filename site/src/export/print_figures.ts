/** For printing, inserts beside each step's text that step's figure, at the reader's settings. */

import { isPhone, isSavingData } from "../page/device";
import { queryAll, queryRequired } from "../page/dom";
import { waitForRuntimeDownload } from "../runtime/python";
import { getVisibleText } from "../scene/live_text";
import type { SceneContext } from "../scene/scene_context";
import { getValues, moveToStep } from "../scene/state";
import { renderFigureSvg } from "./figure_svg";

/** The prefetch waits this long after the page has loaded, so that Python's download starts first. */
const PREFETCH_DELAY_MS = 500;
const printQuery = matchMedia("print");

/** Returns one SVG per step. */
async function renderStepFigures(scene: SceneContext): Promise<string[]> {
  const { root, config, figure } = scene;
  const [asset, vega] = await figure.loadDependencies();
  const result = figure.result ?? asset.result;
  const svgs = [];
  for (const [step, titleElement] of queryAll(root, ".titles > *").entries()) {
    const state = step === scene.state.step ? scene.state : moveToStep(config, scene.state, step);
    const values = { ...getValues(config, state), ...(result.settings ?? config.settings) };
    const snapshot = { title: getVisibleText(titleElement), show: config.steps[step].show, values, result };
    svgs.push(await renderFigureSvg(vega, asset, snapshot));
  }
  return svgs;
}

function removeFigures(root: HTMLElement): void {
  for (const figure of queryAll(root, ".print-figure")) figure.remove();
}

function replaceFigures(root: HTMLElement, svgs: string[]): void {
  removeFigures(root);
  for (const [step, innerHTML] of svgs.entries()) {
    const card = queryAll(root, "[data-step]")[step] ?? queryRequired(root, ".free-play");
    card.prepend(Object.assign(document.createElement("figure"), { className: "print-figure", innerHTML }));
  }
}

/**
 * Before it prints, a browser runs pending promise callbacks, but waits for no download. So the assets are
 * prefetched, after Python's. Until they have arrived, a scene prints its static charts.
 */
export function enablePrintFigures(scene: SceneContext): void {
  const { root, figure } = scene;
  let latestRenderId = 0;
  const insertFigures = () => {
    const renderId = ++latestRenderId;
    renderStepFigures(scene)
      .then((svgs) => renderId === latestRenderId && replaceFigures(root, svgs))
      .catch(() => {});
  };
  addEventListener("beforeprint", insertFigures);
  addEventListener("afterprint", () => {
    if (!printQuery.matches) removeFigures(root);
  });
  printQuery.addEventListener("change", () => {
    if (!printQuery.matches) removeFigures(root);
    else if (!root.querySelector(".print-figure")) insertFigures();
  });
  const prefetchAssets = () =>
    Promise.allSettled([waitForRuntimeDownload().then(() => figure.loadDependencies())]);
  if (!isSavingData && !isPhone)
    addEventListener("load", () => setTimeout(prefetchAssets, PREFETCH_DELAY_MS));
  if (printQuery.matches) insertFigures();
}
