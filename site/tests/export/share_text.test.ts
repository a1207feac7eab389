import { afterEach, expect, test } from "vitest";
import { formatIframe, formatLink, formatPythonProgram } from "../../src/export/share_text";
import type { Values } from "../../src/runtime/result";
import { INITIAL_STATE } from "../../src/scene/state";
import { LAB_CONFIG } from "../support/scene_config";

const PAGE_URL = "https://example.test/scenes/demo.html";

function createScene(changes: Values, step = 0) {
  const root = document.createElement("div");
  root.dataset.title = 'A "demo"';
  return { root, slug: "demo", config: LAB_CONFIG, state: { ...INITIAL_STATE, step, changes } };
}

afterEach(() => document.documentElement.removeAttribute("data-theme"));

test("formatLink has the changed settings and the step, with code in the fragment", () => {
  const scene = createScene({ seed: 7, theta: 1.25, code: "x = 1" }, 1);
  expect(formatLink(scene, PAGE_URL)).toBe(`${PAGE_URL}?theta=1.25&seed=7&step=2#code=x+%3D+1`);
});

test("formatLink carries the page's theme and slide mode", () => {
  const scene = createScene({});
  expect(formatLink(scene, PAGE_URL, true)).toBe(`${PAGE_URL}?mode=slide`);
  document.documentElement.dataset.theme = "dark";
  scene.root.dataset.mode = "slide";
  expect(formatLink(scene, PAGE_URL)).toBe(`${PAGE_URL}?theme=dark&mode=slide`);
});

test("formatIframe escapes the link and the title", () => {
  expect(formatIframe(createScene({ theta: 1, seed: 7 }), PAGE_URL)).toBe(
    `<iframe src="${PAGE_URL}?theta=1&amp;seed=7" title="A &quot;demo&quot;" width="100%" height="680"` +
      ' style="border: 0" loading="lazy"></iframe>',
  );
});

test("formatPythonProgram passes every setting as a Python literal, and no view parameter", () => {
  expect(formatPythonProgram(createScene({ confounded: false, model: "flexible" }))).toBe(
    "from dmlexplainer.scene import run\n\n" +
      'result = run("demo", theta=0.5, n=500, confounded=False, seed=1)\nprint(result.readouts)\n',
  );
});

test("formatPythonProgram adds the lab's code and a custom scene's directory", () => {
  const scene = createScene({ code: 'print("a")\n' });
  scene.root.toggleAttribute("data-custom-scene", true);
  expect(formatPythonProgram(scene)).toContain(
    'run("demo", scenes="YOUR_SCENES_FOLDER", theta=0.5, n=500, confounded=True, seed=1, code="print(\\"a\\")\\n")',
  );
});
