/** The entry point of every page's script. */

import { applyDisplayMode } from "./page/display_mode";
import { connectToParentPage } from "./page/embedding";
import { enableInlineDefinitions } from "./page/glossary";
import { deleteLegacyUploads } from "./page/legacy_storage";
import { trackReadingProgress } from "./page/page_nav";
import { expandDisclosuresWhenPrinting } from "./page/printing";
import { enableThemeToggle } from "./page/theme";
import { SceneElement } from "./scene/scene_element";
import { enablePagingByStep } from "./scene/scroll_navigation";

deleteLegacyUploads();
// The inline script in templates/base.html sets this class to "js" if the browser can run the scenes.
// If it set none, a content security policy has blocked it.
document.documentElement.className ||= "blocked";
if (document.documentElement.className === "js") {
  applyDisplayMode();
  customElements.define("dml-scene", SceneElement);
  enableThemeToggle();
  expandDisclosuresWhenPrinting();
  connectToParentPage();
  trackReadingProgress();
  enableInlineDefinitions();
  enablePagingByStep();
}
