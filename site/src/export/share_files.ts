/** Creates the files that the share menu saves: the figure as SVG or PNG, and a table as CSV. */

import { queryRequired } from "../page/dom";
import { loadAsset } from "../runtime/assets";
import type { Result } from "../runtime/result";
import { getVisibleText } from "../scene/live_text";
import type { SceneContext } from "../scene/scene_context";
import { getValues } from "../scene/state";
import { formatCsv } from "./csv";
import { type ExportStyle, renderFigureSvg } from "./figure_svg";

export interface SharedFile {
  name: string;
  blob: Blob;
  /** The same content for display in the page, in case the download is blocked. */
  preview: string | HTMLImageElement;
}

/** Image pixels per CSS pixel. */
const PNG_SCALE = 2;

/** The figure must have been drawn, so that it has a result. */
async function renderCurrentFigure({ root, config, figure, state }: SceneContext): Promise<string> {
  const snapshot = {
    title: getVisibleText(queryRequired(root, ".titles > .active")),
    show: config.steps[state.step].show,
    values: { ...getValues(config, state), pinned_mark: figure.pinnedKey ?? "" },
    result: figure.result as Result,
  };
  const [asset, vega] = await figure.loadDependencies();
  return renderFigureSvg(vega, asset, snapshot, await loadAsset<ExportStyle>("export-style"));
}

async function rasterizeSvg(svg: string): Promise<HTMLCanvasElement> {
  const image = new Image();
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
  await image.decode();
  const size = { width: PNG_SCALE * image.width, height: PNG_SCALE * image.height };
  const canvas = Object.assign(document.createElement("canvas"), size);
  canvas.getContext("2d")?.drawImage(image, 0, 0, size.width, size.height);
  return canvas;
}

export async function createSvgFile(scene: SceneContext): Promise<SharedFile> {
  const svg = await renderCurrentFigure(scene);
  return { name: `${scene.slug}.svg`, blob: new Blob([svg], { type: "image/svg+xml" }), preview: svg };
}

export async function createPngFile(scene: SceneContext): Promise<SharedFile> {
  const canvas = await rasterizeSvg(await renderCurrentFigure(scene));
  const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  const preview = Object.assign(new Image(), { src: canvas.toDataURL(), alt: scene.root.dataset.title });
  return { name: `${scene.slug}.png`, blob: blob as Blob, preview };
}

export async function createCsvFile(scene: SceneContext, tableName: string): Promise<SharedFile> {
  const csv = formatCsv(await scene.runController.getFullResult(tableName), tableName);
  return {
    name: `${scene.slug}-${tableName}.csv`,
    blob: new Blob([csv], { type: "text/csv" }),
    preview: csv,
  };
}
