/**
 * Renders a whole figure, its title and its visible panels, as one SVG for saving, printing and
 * exporting.
 */

import type * as Vega from "vega";
import { ChartView } from "../charts/chart_view";
import type { ChartSpec } from "../charts/types";
import type { Result, Values } from "../runtime/result";
import type { SceneAsset } from "../scene/types";
import { BOLD_WEIGHT, escapeText, layOutBlocks, layOutParagraph, type SvgBlock } from "./svg_layout";
import { renderFragment, renderTiles } from "./text_panel_svg";

/** The state of a figure to render. */
export interface FigureSnapshot {
  title: string;
  /** The names of the visible panels. */
  show: string[];
  /** Every setting and view parameter. */
  values: Values;
  result: Result;
}

/** What a standalone SVG file needs in place of the page's style sheets. */
export interface ExportStyle {
  /** The text of palette.css. */
  palette: string;
  /** `@font-face` rules with the fonts inlined. */
  fonts: string;
  dark?: boolean;
}

// These are in pixels.
const CONTENT_WIDTH = 680;
const ROW_GAP = 6;
const TITLE_FONT_SIZE = 19;
const STANDALONE_MARGIN = 20;
const IN_PAGE_MARGIN = 1;

/**
 * Returns the hex value of a palette colour in the style's theme, or undefined if there is no such
 * colour.
 */
function findColour({ palette, dark }: ExportStyle, name: string): string | undefined {
  const match = palette.match(`--${name}: var\\(--light, (#\\w+)\\) var\\(--dark, (#\\w+)`);
  return match?.[dark ? 2 : 1];
}

/** Replaces each CSS variable with its value. The light background is pure white, to match a printed page. */
function inlineColours(svg: string, style: ExportStyle): string {
  return svg.replace(/var\(--([\w-]+)\)/g, (_, name) =>
    name === "paper" && !style.dark ? "#fff" : (findColour(style, name) ?? "#000"),
  );
}

/** Renders a chart in its wide layout, scaled down if it is wider than the figure. */
async function renderChart(
  vega: typeof Vega,
  chartSpec: ChartSpec,
  { values, result }: FigureSnapshot,
): Promise<SvgBlock> {
  const chartView = new ChartView(vega, chartSpec, false, values, result);
  await chartView.draw(values, result);
  const svg = await chartView.toSvg();
  const [viewWidth, viewHeight] = (svg.match(/viewBox="0 0 (\S+) (\S+)"/) ?? []).slice(1).map(Number);
  const scale = Math.min(1, CONTENT_WIDTH / viewWidth);
  const [width, height] = [viewWidth * scale, viewHeight * scale];
  const startTag = `<svg width="${width}" height="${height}" viewBox="0 0 ${viewWidth} ${viewHeight}">`;
  return { svg: svg.replace(/^<svg[^>]*>/, startTag), width, height };
}

function wrapInDocument(content: SvgBlock, title: string, style?: ExportStyle): string {
  const margin = style ? STANDALONE_MARGIN : IN_PAGE_MARGIN;
  const width = content.width + 2 * margin;
  const height = Math.ceil(content.height) + 2 * margin;
  const standaloneMarkup = style && [
    `<style>${style.fonts}</style><style>text{paint-order:stroke}</style>`,
    `<rect width="${width}" height="${height}" fill="var(--paper)"/>`,
  ];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">`,
    `<title>${escapeText(title)}</title>`,
    ...(standaloneMarkup ?? []),
    `<g transform="translate(${margin},${margin})" font-family="Explainer Sans, sans-serif">`,
    `${content.svg}</g></svg>\n`,
  ].join("");
}

/** @param style Makes the SVG standalone. Without it, the SVG takes its colours and fonts from its page. */
export async function renderFigureSvg(
  vega: typeof Vega,
  { panels }: SceneAsset,
  snapshot: FigureSnapshot,
  style?: ExportStyle,
): Promise<string> {
  const { title, result } = snapshot;
  const isPaletteColour = (name: string) => !style || findColour(style, name) !== undefined;
  const titleStyle = { fontSize: TITLE_FONT_SIZE, fontWeight: BOLD_WEIGHT };
  const blocks = [layOutParagraph([{ text: title }], CONTENT_WIDTH, titleStyle)];
  for (const name of snapshot.show) {
    const panel = panels[name];
    if (panel.chartSpec) blocks.push(await renderChart(vega, panel.chartSpec, snapshot));
    else if (panel.kind === "tiles") blocks.push(renderTiles(panel, result.readouts, CONTENT_WIDTH));
    else blocks.push(renderFragment(result.fragments[name], CONTENT_WIDTH, isPaletteColour));
  }
  const svg = wrapInDocument(layOutBlocks(blocks, CONTENT_WIDTH, ROW_GAP), title, style);
  return style ? inlineColours(svg, style) : svg;
}
