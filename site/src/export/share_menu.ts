/** A scene's share menu. Its `data-copy` buttons copy text, and its `data-save` buttons download a file. */

import { delegateClick, downloadBlob, queryRequired } from "../page/dom";
import { RELOAD_ADVICE } from "../runtime/downloads";
import type { SceneContext } from "../scene/scene_context";
import { listTableNames } from "./csv";
import { createCsvFile, createPngFile, createSvgFile, type SharedFile } from "./share_files";
import { formatIframe, formatLink, formatPythonProgram } from "./share_text";

export class ShareMenu {
  readonly #scene: SceneContext;
  readonly #textArea: HTMLTextAreaElement;
  readonly #tableSelect: HTMLSelectElement;
  readonly #statusElement: HTMLElement;
  readonly #ownPageLink: HTMLAnchorElement;
  /** The URL of the scene's own page, before any state was added to it. */
  readonly #pageUrl: string;
  /** The `data-copy` of the text that is on display, if any is. */
  #copiedFormat?: string;

  constructor(scene: SceneContext) {
    this.#scene = scene;
    const menu = queryRequired<HTMLDetailsElement>(scene.root, ".share");
    this.#textArea = queryRequired(menu, "textarea");
    this.#tableSelect = queryRequired(menu, "select");
    this.#statusElement = queryRequired(menu, "[role=status]");
    this.#ownPageLink = queryRequired(menu, ".own-page");
    this.#pageUrl = this.#ownPageLink.href;
    menu.addEventListener("toggle", () => menu.open && this.#populateTableSelect().catch(() => {}));
    menu.addEventListener("keydown", ({ key }) => {
      if (key === "Escape") menu.open = false;
    });
    delegateClick(menu, "[data-copy]", ({ dataset }) => {
      this.#copiedFormat = dataset.copy;
      this.#copyText(this.#formatText(dataset.copy));
    });
    delegateClick(menu, "[data-save]", ({ dataset }) => this.#saveFile(dataset.save));
  }

  /** Updates the link and the displayed text. Call it after each change of the scene's state. */
  refresh(): void {
    const textArea = this.#textArea;
    const copiedFormat = this.#copiedFormat;
    this.#ownPageLink.href = formatLink(this.#scene, this.#pageUrl);
    const text = copiedFormat && this.#formatText(copiedFormat);
    if (text === textArea.value) return;
    textArea.value = text ?? "";
    textArea.hidden = !text;
    this.#statusElement.textContent = text ? "This has changed, so copy it again." : "";
  }

  /** @param format "link", "slide", "iframe" or "code". */
  #formatText(format?: string): string {
    const scene = this.#scene;
    const pageUrl = this.#pageUrl;
    if (format === "code") return formatPythonProgram(scene);
    if (format === "iframe") return formatIframe(scene, pageUrl);
    return format === "slide" ? formatLink(scene, pageUrl, true) : formatLink(scene, pageUrl);
  }

  #showStatus(...content: (string | Node)[]): void {
    this.#statusElement.replaceChildren(...content);
    this.#statusElement.scrollIntoView({ block: "nearest" });
  }

  /** Also displays and selects the text, since a sandboxed frame may have no access to the clipboard. */
  async #copyText(text: string): Promise<void> {
    Object.assign(this.#textArea, { value: text, hidden: false }).select();
    try {
      await navigator.clipboard.writeText(text);
      this.#showStatus("Copied.");
    } catch {
      this.#showStatus("Selected, ready to copy.");
    }
  }

  async #populateTableSelect(): Promise<void> {
    const { config, figure } = this.#scene;
    const asset = await figure.loadSceneAsset();
    if (this.#tableSelect.length) return;
    const visiblePanels = config.steps[this.#scene.state.step].show;
    const names = listTableNames(asset, visiblePanels, figure.result ?? asset.result);
    this.#tableSelect.append(...names.map((name) => new Option(name)));
  }

  /** @param format "csv", "svg" or "png". */
  async #createFile(format?: string): Promise<SharedFile> {
    const scene = this.#scene;
    await scene.figure.activate();
    if (format !== "csv") return format === "svg" ? createSvgFile(scene) : createPngFile(scene);
    await this.#populateTableSelect();
    return createCsvFile(scene, this.#tableSelect.value);
  }

  async #saveFile(format?: string): Promise<void> {
    const { isStale, isRunning } = this.#scene.runController;
    if (isStale || isRunning) {
      this.#showStatus("The figure does not show these settings yet. Save it once it does.");
      return;
    }
    try {
      this.#showStatus("Making the file…");
      const file = await this.#createFile(format);
      downloadBlob(file.name, file.blob);
      this.#offerPreview(file);
    } catch {
      this.#showStatus(
        `The file could not be made: either the connection failed, or this site’s policy forbids it. ${RELOAD_ADVICE}`,
      );
    }
  }

  /** A sandbox or an in-app browser can drop a download undetectably, so always offer the content too. */
  #offerPreview({ name, preview }: SharedFile): void {
    const button = Object.assign(document.createElement("button"), { textContent: "Show it here" });
    button.onclick = () => {
      if (typeof preview === "string") this.#copyText(preview);
      else this.#showStatus("Right-click or hold it to copy or save it.", preview);
    };
    this.#textArea.hidden = true;
    this.#copiedFormat = undefined;
    this.#showStatus(`No ${name} in your downloads? Some pages block them. `, button);
  }
}
