/** Estimates the size of text from a fixed table, so that Node and every browser compute the same layout. */

import type { Size } from "./geometry";
import type { MarkItem } from "./scenegraph";

/** Vega's default, in pixels. */
const DEFAULT_FONT_SIZE = 11;
/** In pixels. It must equal the `lineHeight` that `dmlexplainer.charts` gives to text marks. */
const LINE_HEIGHT = 16;
const BOLD_WIDTH_FACTOR = 1.05;

/** The advance widths of the chart font in ems, by class of character. */
const CHARACTER_CLASS_WIDTHS: [RegExp, number][] = [
  [/[ \u00a0]/, 0.2],
  [/[ijlI.,:;'’|·]/, 0.26],
  [/[frt()/-]/, 0.34],
  [/[mwMW%→←]/, 0.8],
  [/[A-Z]/, 0.6],
  [/[bdghnopqu]/, 0.55],
];
const DEFAULT_CHARACTER_WIDTH = 0.49;
const characterWidthCache = new Map<string, number>();

function getCharacterWidth(character: string): number {
  let width = characterWidthCache.get(character);
  if (width === undefined) {
    const characterClass = CHARACTER_CLASS_WIDTHS.find(([pattern]) => pattern.test(character));
    width = characterClass?.[1] ?? DEFAULT_CHARACTER_WIDTH;
    characterWidthCache.set(character, width);
  }
  return width;
}

/** Returns the width of one line of text, in the units of `fontSize`. */
export function estimateTextWidth(text: string, fontSize: number, fontWeight: number | string = 400): number {
  let widthInEms = 0;
  for (const character of text) widthInEms += getCharacterWidth(character);
  const isRegular = fontWeight === 400 || fontWeight === "normal";
  return widthInEms * fontSize * (isRegular ? 1 : BOLD_WIDTH_FACTOR);
}

export const getFontSize = (item: MarkItem) => item.fontSize ?? DEFAULT_FONT_SIZE;

export const getTextLines = (item: MarkItem) => [item.text ?? ""].flat().map(String);

/** Returns the size of a text item's glyphs in pixels, without leading above or below. */
export function estimateTextSize(item: MarkItem): Size {
  const lines = getTextLines(item);
  const fontSize = getFontSize(item);
  const lineWidths = lines.map((line) => estimateTextWidth(line, fontSize, item.fontWeight));
  return [Math.max(...lineWidths), fontSize + LINE_HEIGHT * (lines.length - 1)];
}
