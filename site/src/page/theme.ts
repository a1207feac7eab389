/** The button that switches between the light and dark themes. */

import { delegateClick } from "./dom";

/** The inline script in templates/base.html reads this before the first paint. */
const STORAGE_KEY = "dmlexplainer-theme";

function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  try {
    localStorage.setItem(STORAGE_KEY, dataset.theme);
  } catch {
    // A sandboxed frame has no storage, so the choice lasts only for this page.
  }
}

export function enableThemeToggle(): void {
  delegateClick(document.body, ".theme-toggle", toggleTheme);
}
