/** Formats a scene's current state as text to copy: a link, an iframe, or a Python program. */

import { buildLinkUrl } from "../page/links";
import type { Value } from "../runtime/result";
import { serializeState } from "../scene/link_query";
import type { SceneContext } from "../scene/scene_context";
import { getSettings, getValues } from "../scene/state";

type SharedScene = Pick<SceneContext, "root" | "slug" | "config" | "state">;

/** In pixels. */
const IFRAME_HEIGHT = 680;

/**
 * Returns a link to the state, in the page's theme.
 *
 * @param pageUrl The absolute URL of the scene's own page.
 * @param isSlide Whether the link opens in slide mode. By default, it does if this page is in that mode.
 */
export function formatLink(
  { root, config, state }: SharedScene,
  pageUrl: string,
  isSlide = Boolean(root.closest("[data-mode=slide]")),
): string {
  const url = buildLinkUrl(pageUrl, serializeState(config, state));
  const { theme } = document.documentElement.dataset;
  if (theme) url.searchParams.set("theme", theme);
  if (isSlide) url.searchParams.set("mode", "slide");
  return url.href;
}

export function formatIframe(scene: SharedScene, pageUrl: string): string {
  const attributes = {
    src: formatLink(scene, pageUrl),
    title: scene.root.dataset.title,
    width: "100%",
    height: IFRAME_HEIGHT,
    style: "border: 0",
    loading: "lazy",
  };
  const iframe = document.createElement("iframe");
  for (const [name, value] of Object.entries(attributes)) iframe.setAttribute(name, String(value));
  return iframe.outerHTML;
}

function formatPythonLiteral(value: Value): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  return JSON.stringify(value);
}

/** Returns a program that runs the scene at the current settings, with the lab's code if there is any. */
export function formatPythonProgram({ root, slug, config, state }: SharedScene): string {
  const settings = getSettings(config, state);
  const { code } = getValues(config, state);
  if (config.controls.code?.type === "code" && code) settings.code = code;
  const runArguments = [
    `"${slug}"`,
    ...(root.hasAttribute("data-custom-scene") ? ['scenes="YOUR_SCENES_FOLDER"'] : []),
    ...Object.entries(settings).map(([name, value]) => `${name}=${formatPythonLiteral(value)}`),
  ];
  return `from dmlexplainer.scene import run\n\nresult = run(${runArguments.join(", ")})\nprint(result.readouts)\n`;
}
