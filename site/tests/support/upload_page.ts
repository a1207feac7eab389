/** The real `<dml-upload>` on the real template, with a fake worker that previews files. */

import { vi } from "vitest";
import type { FileRequest } from "../../src/runtime/messages";
import type { Result } from "../../src/runtime/result";
import { flushPromises, installFakeRuntime } from "./fake_runtime";
import { readTemplateMarkup } from "./page_templates";
import { changeField, chooseFile, stubOptionConstructor } from "./user_input";

/** A fake file's contents: the column names of each sheet, by the sheet's title. */
export type Sheets = Record<string, string[]>;

let pageCount = 0;

const formatField = (label: string, control: string) => `<label class="field">${label} ${control}</label>`;
const formatColumnMenu = (label: string, name: string) =>
  formatField(label, `<select name="${name}" data-columns></select>`);

/** The fields that the tests use, by their container. The build generates the real ones from Python's options. */
const FIELDS_BY_CONTAINER = {
  ".file-header": [
    formatField("Sheet", '<select name="sheet"></select>'),
    formatField("Header row", '<input name="header_row" type="number">'),
  ],
  "form > .fields": [
    formatColumnMenu("Outcome: what you hope changed", "outcome"),
    formatColumnMenu("Treatment: what you did", "treatment"),
  ],
  "details .fields": [
    formatField(
      "Which effect",
      '<select name="estimand"><option value=""></option><option value="ate"></option></select>',
    ),
    formatField("Treated value", '<input name="treated">'),
    formatField("Untreated value", '<input name="untreated">'),
    formatColumnMenu("Show the effect by", "by"),
    formatField("Codes for missing", '<input name="missing">'),
    formatField("Seed", '<input name="seed" type="number" value="0">'),
  ],
};

function renderForm(root: HTMLElement): void {
  root.innerHTML = readTemplateMarkup("upload.html")
    .replace(/<\/?dml-upload[^>]*>/g, "")
    .replace(/<label class="field">.*<\/label>/g, "");
  for (const [selector, fields] of Object.entries(FIELDS_BY_CONTAINER))
    root.querySelector(selector)?.insertAdjacentHTML("afterbegin", fields.join(""));
}

/** Returns what Python sends for a preview request. */
function createPreview({ file, settings }: FileRequest): Result {
  const sheets: Sheets = JSON.parse(new TextDecoder().decode(file));
  const titles = Object.keys(sheets);
  const { sheet = titles[0], header_row = 1 } = settings as { sheet?: string; header_row?: number };
  const typeOptions = '<option value="">Amount</option><option value="categories">Category</option>';
  return {
    tables: {
      columns: { name: sheets[sheet] },
      sheets: { title: titles, chosen: titles.map((title) => title === sheet) },
    },
    readouts: { header_row: { value: header_row, text: String(header_row) } },
    fragments: {
      preview: sheets[sheet].map((name) => `<select data-column="${name}">${typeOptions}</select>`).join(""),
    },
    note: "",
    sampled: [],
  };
}

/** Loads the page with fresh module state. sessionStorage persists, so a second call is a reload. */
export async function openUploadPage() {
  const { network, workers } = installFakeRuntime();
  stubOptionConstructor();
  vi.doMock("../../src/charts/chart_view", () => ({}));
  vi.doMock("../../src/charts/live_chart", () => ({}));
  network.assetValues.set("report", { charts: {} });
  const { UploadElement } = await import("../../src/upload/upload_element");
  const tagName = `dml-upload-${++pageCount}`; // a name can be defined only once
  customElements.define(tagName, UploadElement);
  const root = document.createElement(tagName);
  renderForm(root);
  document.body.innerHTML = '<a href="glossary.html"></a><a href="#main"></a>';
  document.body.append(root);

  const getElement = <T extends HTMLElement>(selector: string) => root.querySelector(selector) as T;
  const getWorker = () => workers[workers.length - 1];
  const getLatestRequest = () => getWorker().getMessagesOfType("run").at(-1)?.request as FileRequest;

  /** Starts the fake worker, and completes the latest request with `result`, by default its preview. */
  async function completeRequest(result?: Result): Promise<void> {
    await flushPromises();
    getWorker().emitReady();
    getWorker().emitRunEvent({ type: "result", result: result ?? createPreview(getLatestRequest()) });
    getWorker().emitRunEvent({ type: "done" });
    await flushPromises();
  }

  /** Returns the form's non-empty fields, as `name=value`, in sorted order. */
  function listFormEntries(): string[] {
    const typeMenus = [...root.querySelectorAll<HTMLSelectElement>("[data-column]")];
    const entries = [
      ...new FormData(getElement<HTMLFormElement>("form")),
      ...typeMenus.map((menu) => [menu.value, menu.dataset.column]),
    ];
    return entries
      .filter((entry) => entry.every(Boolean))
      .map((entry) => entry.join("="))
      .sort();
  }

  /** Chooses a file, answers its previews, and returns the form's entries. */
  async function openFile(fileName: string, sheets: Sheets): Promise<string[]> {
    chooseFile(root, new File([JSON.stringify(sheets)], fileName));
    await completeRequest();
    if (root.dataset.state === "working") await completeRequest(); // the saved sheet
    return listFormEntries();
  }

  function fillForm(values: Record<string, string>, controls: string[] = []): void {
    for (const [name, value] of Object.entries(values)) changeField(root, `[name=${name}]`, { value });
    for (const column of controls) changeField(root, `[name=controls][value=${column}]`, { checked: true });
  }

  return {
    root,
    network,
    getElement,
    getWorker,
    getLatestRequest,
    completeRequest,
    listFormEntries,
    openFile,
    fillForm,
  };
}
