/** Detects the mistakes in a scene's files that show only once Vega has parsed or drawn them. */

import type * as Vega from "vega";
import { isVisible, listMarks, type MarkItem } from "../charts/scenegraph";
import { getTextLines } from "../charts/text_metrics";

/** The builder turns this into a message with a file and a line. */
export interface AuthoringError {
  reason: string;
  /** Text to search for in the scene's file, or "". */
  sourceText: string;
  /** The name of the Vega mark at fault, if it is known. */
  mark?: string;
}

const COLOUR_KEYWORDS = ["none", "transparent", "currentColor"];

/** Converts an exception from Vega, taking as `sourceText` the identifier that its message names. */
export function describeException(error: unknown): AuthoringError {
  const reason = error instanceof Error ? error.message : String(error);
  return { reason, sourceText: reason.match(/(?:function|name|parse error): "?(\w+)/)?.[1] ?? "" };
}

/** Returns the name of the colour in a fill or a stroke, if it is neither in `palette` nor a CSS colour. */
function findUnknownColour(vega: typeof Vega, paint: string, palette?: string[]): string | undefined {
  const variableName = paint.match(/^var\(--(.*)\)$/)?.[1];
  const isKnown = variableName
    ? (palette?.includes(variableName) ?? true)
    : COLOUR_KEYWORDS.includes(paint) || vega.expressionFunction("rgb")(paint).displayable();
  return isKnown ? undefined : (variableName ?? paint);
}

function findItemError(vega: typeof Vega, item: MarkItem, palette?: string[]): AuthoringError | undefined {
  const text = getTextLines(item).join(" ");
  if (/\b(undefined|NaN)\b/.test(text)) return { reason: `a label reads “${text}”.`, sourceText: "" };
  if (Number.isNaN(item.x + item.y) && item.x !== undefined && item.y !== undefined)
    return { reason: "a position is not a number.", sourceText: "" };
  for (const paint of [item.fill, item.stroke]) {
    const colour = typeof paint === "string" ? findUnknownColour(vega, paint, palette) : undefined;
    if (colour !== undefined) return { reason: `There is no colour “${colour}”.`, sourceText: colour };
  }
}

/**
 * Returns the first visible item's invalid text, position or colour. These are the symptoms of a wrong name
 * that an expression computes, which the builder cannot check beforehand.
 *
 * @param palette The names of the palette's colours. Without it, any CSS variable is accepted.
 */
export function findDrawingError(
  vega: typeof Vega,
  view: Vega.View,
  palette?: string[],
): AuthoringError | undefined {
  for (const { mark } of listMarks(view)) {
    for (const item of mark.items.filter(isVisible)) {
      const error = findItemError(vega, item, palette);
      if (error) return { mark: mark.name, ...error };
    }
  }
}
