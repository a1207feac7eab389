/** Simulates the user's input, and supplies the form API that happy-dom lacks. */

import { vi } from "vitest";

/** Defines the `Option` constructor for the current test. */
export function stubOptionConstructor(): void {
  vi.stubGlobal("Option", function createOption(text: string, value: string, _: boolean, selected = false) {
    const option = Object.assign(document.createElement("option"), { textContent: text, value });
    if (selected) option.setAttribute("selected", "");
    return option;
  });
}

/** Clicks the button whose accessible name is `name`. Throws if it is absent, hidden or disabled. */
export function clickButton(root: ParentNode, name: string): void {
  const button = [...root.querySelectorAll("button")].find(
    (candidate) => (candidate.getAttribute("aria-label") ?? candidate.textContent) === name,
  );
  if (!button || button.disabled || button.closest("[hidden]"))
    throw new Error(`No visible, enabled button is named "${name}".`);
  button.click();
}

/** Sets `properties` on the form field that matches `selector`, and fires its change event. */
export function changeField(root: ParentNode, selector: string, properties: object): void {
  const field = Object.assign(root.querySelector(selector) as Element, properties);
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

export function chooseFile(root: ParentNode, file: object): void {
  const input = root.querySelector("[type=file]") as Element;
  Object.defineProperty(input, "files", { value: [file], configurable: true });
  input.dispatchEvent(new Event("change", { bubbles: true }));
}
