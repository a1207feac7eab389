/** Parses, snaps and formats the values of controls, according to their declarations in Python. */

import { clamp } from "../charts/geometry";
import type { Value } from "../runtime/result";
import type { Control } from "./types";

/** Rounding to this many decimals removes the floating-point error of multiplying by a step. */
const SNAP_DECIMALS = 8;
const MAX_QUOTED_LENGTH = 24;
const MAX_LISTED_WARNINGS = 3;
const NUMBER_FORMAT = new Intl.NumberFormat("en", { maximumFractionDigits: 4 });

/** Unlike `Number`, it returns NaN for blank text. */
const parseNumber = (text: string) => (text.trim() ? Number(text) : Number.NaN);

function parseSwitch(text: string): boolean | undefined {
  const lowercase = text.toLowerCase();
  if (["true", "1", "on"].includes(lowercase)) return true;
  if (["false", "0", "off"].includes(lowercase)) return false;
}

function parseChoice({ options }: Control, text: string): Value | undefined {
  const number = parseNumber(text);
  const isPythonBoolean = text === "True" || text === "False";
  const optionText = isPythonBoolean ? text.toLowerCase() : text;
  return options?.find((option) => option === number || String(option) === optionText);
}

/** A number need not be a multiple of the step, but it must be an integer if the step is. */
function parseBoundedNumber({ min = 0, max = 0, step = 0 }: Control, text: string): number | undefined {
  const number = parseNumber(text);
  const isValid = number >= min && number <= max && (Number.isInteger(number) || !Number.isInteger(step));
  return isValid ? number : undefined;
}

/** Returns the value that `text` represents, or undefined if the control does not allow it. */
export function parseControlValue(control: Control, text: string): Value | undefined {
  switch (control.type) {
    case "code":
      return text.length <= (control.max ?? 0) ? text : undefined;
    case "switch":
      return parseSwitch(text);
    case "choice":
      return parseChoice(control, text);
    default:
      return parseBoundedNumber(control, text);
  }
}

/**
 * Returns the allowed value for a request by a click or a drag. A number is snapped to the control's step and
 * range, "toggle" negates `currentValue`, and any other invalid text leaves `currentValue`.
 */
export function snapControlValue(control: Control, text: string, currentValue: Value): Value {
  if (text === "toggle") return !currentValue;
  if (control.type !== "number") return parseControlValue(control, text) ?? currentValue;
  const { min = 0, max = 0, step = 1 } = control;
  const snapped = min + Math.round((Number(text) - min) / step) * step;
  return Number(clamp(snapped, min, max).toFixed(SNAP_DECIMALS));
}

/** Returns a number as the reader sees it: scaled, with its unit and a typographic minus sign. */
export function formatControlValue({ unit = "{}", scale = 1 }: Control, value: Value): string {
  const digits = NUMBER_FORMAT.format(Number(value) * scale);
  return unit.replace("{}", digits.replace("-", "−"));
}

function truncateText(text: string): string {
  return text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text;
}

/** Returns the warning that the parameter `name` was not set to `text`. */
export function formatIgnoredValue(name: string, text: string, reason: string): string {
  return `Ignored ${truncateText(name)}=${truncateText(text)}: ${reason}.`;
}

/** Returns the first few warnings, and the number of the rest. */
export function summarizeWarnings(warnings: string[]): string {
  const omittedCount = warnings.length - MAX_LISTED_WARNINGS;
  const suffix = omittedCount > 0 ? ` And ${omittedCount} more.` : "";
  return warnings.slice(0, MAX_LISTED_WARNINGS).join(" ") + suffix;
}
