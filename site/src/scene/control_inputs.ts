/** Renders a control's value in its native <input> and its label. */

import { queryAll, setText } from "../page/dom";
import type { Value } from "../runtime/result";
import { formatControlValue, parseControlValue } from "./controls";
import type { Control } from "./types";

interface InputAppearance {
  /** Whether the current step discusses the control. */
  isFeatured: boolean;
  /** Whether the value is hidden, because it would reveal the answer to the scene's question. */
  isMasked: boolean;
}

function renderSlider(input: HTMLInputElement, control: Control, value: Value, isMasked: boolean): void {
  const { min = 0, max = 1 } = control;
  const fillPercent = isMasked ? 0 : (100 * (Number(value) - min)) / (max - min);
  input.ariaValueText = isMasked ? "hidden until you guess" : formatControlValue(control, value);
  input.style.setProperty("--fill-percent", `${fillPercent}%`);
}

/** Does nothing for an input that is not a control's. A choice has one radio input per option. */
export function renderInput(
  input: HTMLInputElement,
  control: Control | undefined,
  value: Value,
  { isFeatured, isMasked }: InputAppearance,
): void {
  const wrapper = input.closest(".slider, .field, .switch, .choice");
  if (!control || !wrapper) return;
  wrapper.classList.toggle("featured", isFeatured);
  wrapper.classList.toggle("masked", isMasked);
  if (input.type === "checkbox")
    Object.assign(input, { checked: value === true && !isMasked, indeterminate: isMasked });
  else if (input.type === "radio")
    input.checked = parseControlValue(control, input.value) === value && !isMasked;
  else input.value = isMasked && input.type === "number" ? "" : String(value);
  for (const label of queryAll(wrapper, ".value"))
    setText(label, isMasked ? "?" : formatControlValue(control, value));
  if (input.type === "range") renderSlider(input, control, value, isMasked);
}
