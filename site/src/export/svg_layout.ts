/** Lays out text and blocks as SVG markup, without a DOM. All lengths are in pixels. */

import { estimateTextWidth } from "../charts/text_metrics";

/** SVG markup whose top left corner is at the origin. */
export interface SvgBlock {
  svg: string;
  width: number;
  height: number;
}

export interface TextSpan {
  text: string;
  /** A palette colour. A span that has one is also bold. */
  colour?: string;
}

interface TextStyle {
  fontSize: number;
  fontWeight?: number;
  /** A palette colour. */
  colour?: string;
}

export const BOLD_WEIGHT = 600;
/** In ems. */
const LINE_HEIGHT = 1.3;
/** Fractional widths that fill a row may add up to slightly more than its width. */
const ROW_WIDTH_TOLERANCE = 1;

export const escapeText = (text: string) => text.replace(/[<&]/g, (symbol) => `&#${symbol.charCodeAt(0)};`);

export const translateSvg = (x: number, y: number, svg: string) =>
  `<g transform="translate(${x},${y})">${svg}</g>`;

/** Returns the markup of each line. A line breaks only after a space, and never before bare punctuation. */
function wrapSpans(spans: TextSpan[], width: number, fontSize: number, fontWeight: number): string[] {
  const lines = [""];
  let lineWidth = 0;
  for (const { text, colour } of spans) {
    for (const word of text.match(/[^ ]+ *| +/g) ?? []) {
      const wordWidth = estimateTextWidth(word, fontSize, colour ? BOLD_WEIGHT : fontWeight);
      if (lineWidth && lineWidth + wordWidth > width && /\w/.test(word)) {
        lines.push("");
        lineWidth = 0;
      }
      lineWidth += wordWidth;
      lines[lines.length - 1] += colour
        ? `<tspan fill="var(--${colour})" font-weight="${BOLD_WEIGHT}">${escapeText(word)}</tspan>`
        : escapeText(word);
    }
  }
  return lines;
}

/** Sets text in lines that wrap at `width`. */
export function layOutParagraph(
  spans: TextSpan[],
  width: number,
  { fontSize, fontWeight = 400, colour = "ink" }: TextStyle,
): SvgBlock {
  const attributes = `font-size="${fontSize}" font-weight="${fontWeight}" fill="var(--${colour})"`;
  const lines = wrapSpans(spans, width, fontSize, fontWeight).map(
    (line, index) => `<text y="${fontSize * (1 + LINE_HEIGHT * index)}" ${attributes}>${line}</text>`,
  );
  return { svg: lines.join(""), width, height: LINE_HEIGHT * fontSize * lines.length };
}

/** Places blocks from left to right, in rows of at most `width` that are `rowGap` apart. */
export function layOutBlocks(blocks: SvgBlock[], width: number, rowGap: number): SvgBlock {
  let svg = "";
  let x = 0;
  let rowTop = 0;
  let bottom = 0;
  for (const block of blocks) {
    if (x && x + block.width > width + ROW_WIDTH_TOLERANCE) {
      x = 0;
      rowTop = bottom + rowGap;
    }
    svg += translateSvg(x, rowTop, block.svg);
    x += block.width;
    bottom = Math.max(bottom, rowTop + block.height);
  }
  return { svg, width, height: bottom };
}
