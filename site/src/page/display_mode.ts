/** Applies the URL's `mode` and `theme` parameters, which show a scene on its own or as a slide. */

import type { SceneConfig } from "../scene/types";
import { queryAll, queryRequired } from "./dom";

/**
 * Replaces the article with `scene` alone, in the layout of templates/standalone_scene.html.
 * The single-file explainer needs this, because it has no separate page for each scene.
 */
function showStandaloneScene(scene: HTMLElement): void {
  const layout = queryRequired<HTMLTemplateElement>(document, "#standalone").content;
  queryRequired(layout, "h1").textContent = scene.dataset.title ?? "";
  queryRequired<HTMLAnchorElement>(layout, "a").href = `?#${scene.id}`;
  queryRequired(layout, "main").append(scene, ...queryAll(document, ".definition"));
  for (const element of queryAll(document, ".site-header, #main, .site-footer")) element.remove();
  const wasInStory = scene.classList.replace("story", "embed");
  if (wasInStory) scene.append(queryRequired(scene, ".control-panel"));
  scene.classList.add("embed");
  document.body.className = "standalone";
  document.body.prepend(layout);
}

/** Call before `<dml-scene>` is defined, since a scene reads its layout class once. */
export function applyDisplayMode(): void {
  const query = new URLSearchParams(location.search);
  const requestedScene = queryAll(document, "dml-scene:not(.embed)").find(
    (scene) => scene.getAttribute("name") === query.get("scene"),
  );
  if (requestedScene && query.has("mode")) showStandaloneScene(requestedScene);
  const standaloneScene = document.querySelector<HTMLElement>("dml-scene.embed");
  if (!standaloneScene) return;
  // An exported scene has parameters of its own, which those in the URL override.
  const config: SceneConfig = JSON.parse(standaloneScene.dataset.config ?? "");
  const { mode, theme } = { ...config.initialQuery, ...Object.fromEntries(query) };
  if (mode === "slide") document.documentElement.dataset.mode = "slide";
  if (["light", "dark"].includes(theme)) document.documentElement.dataset.theme = theme;
}
