/** Renders as SVG the panels that the page shows as HTML: tiles and fragments. All lengths are in pixels. */

import type { Readouts } from "../runtime/result";
import type { Panel } from "../scene/types";
import {
  BOLD_WEIGHT,
  layOutBlocks,
  layOutParagraph,
  type SvgBlock,
  type TextSpan,
  translateSvg,
} from "./svg_layout";

const TILE_GAP = 18;
const TILE_PADDING_TOP = 3;
const TILE_VALUE_FONT_SIZE = 24;
const TILE_CAPTION_FONT_SIZE = 13;
const CARD_PADDING_X = 12;
const CARD_PADDING_Y = 9;
const CARD_FONT_SIZE = 15;

/** The entities that Python's `html.escape` produces. */
const HTML_ENTITIES: Record<string, string> = {
  "&lt;": "<",
  "&gt;": ">",
  "&quot;": '"',
  "&#x27;": "'",
  "&amp;": "&",
};
const BLOCK_END_PATTERN = /<\/(?:p|li|tr|div|h\d)>/;
const CELL_END_PATTERN = /<\/t[dh]>/g;
/** Matches a <b> element (capturing its class and content), any other tag, or plain text (captured). */
const INLINE_TOKEN_PATTERN = /<b(?: class="([\w-]*)")?>(.*?)<\/b>|<[^>]*>|([^<]+)/g;

/** Renders a row of tiles, each a rule above a readout and its caption. */
export function renderTiles({ tiles = {} }: Panel, readouts: Readouts, width: number): SvgBlock {
  const tileWidth = width / Object.keys(tiles).length;
  const textWidth = tileWidth - TILE_GAP;
  const rule = `<path d="M0,0H${textWidth}" stroke="var(--faint)"/>`;
  const blocks = Object.entries(tiles).map(([name, [captionTemplate, colour]]) => {
    const caption = captionTemplate.replace(/\{(\w+)\}/g, (_, quotedName) => readouts[quotedName].text);
    const valueStyle = { fontSize: TILE_VALUE_FONT_SIZE, fontWeight: BOLD_WEIGHT, colour };
    const paragraphs = [
      layOutParagraph([{ text: readouts[name].text }], textWidth, valueStyle),
      layOutParagraph([{ text: caption }], textWidth, { fontSize: TILE_CAPTION_FONT_SIZE, colour: "muted" }),
    ];
    const { svg, height } = layOutBlocks(paragraphs, textWidth, 0);
    return {
      svg: rule + translateSvg(0, TILE_PADDING_TOP, svg),
      width: tileWidth,
      height: height + TILE_PADDING_TOP,
    };
  });
  return layOutBlocks(blocks, width, 0);
}

function convertHtmlToText(html: string): string {
  return html.replace(/<[^>]*>/g, "").replace(/&#?\w+;/g, (entity) => HTML_ENTITIES[entity] ?? entity);
}

function parseSpans(blockHtml: string, isPaletteColour: (name: string) => boolean): TextSpan[] {
  const tokens = blockHtml.replace(CELL_END_PATTERN, " · ").matchAll(INLINE_TOKEN_PATTERN);
  return [...tokens].map(([, className, boldHtml, plainHtml]) => ({
    text: convertHtmlToText(boldHtml ?? plainHtml ?? ""),
    colour: boldHtml && (isPaletteColour(className) ? className : "ink"),
  }));
}

/**
 * Renders a fragment on a card, with each paragraph, list item or table row on lines of its own.
 *
 * @param isPaletteColour Whether the class of a <b> element names a colour.
 */
export function renderFragment(
  html: string,
  width: number,
  isPaletteColour: (name: string) => boolean,
): SvgBlock {
  const textWidth = width - 2 * CARD_PADDING_X;
  const paragraphs = html
    .split(BLOCK_END_PATTERN)
    .map((blockHtml) => parseSpans(blockHtml, isPaletteColour))
    .filter((spans) => spans.some(({ text }) => text.trim()))
    .map((spans) => layOutParagraph(spans, textWidth, { fontSize: CARD_FONT_SIZE }));
  const content = layOutBlocks(paragraphs, textWidth, 0);
  const height = content.height + 2 * CARD_PADDING_Y;
  const card = `<rect width="${width}" height="${height}" fill="var(--card)"/>`;
  return { svg: card + translateSvg(CARD_PADDING_X, CARD_PADDING_Y, content.svg), width, height };
}
