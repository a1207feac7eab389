/**
 * `<dml-upload>`, for the markup in templates/upload.html: it takes a file from the form to its report.
 *
 * Python reads the file, validates it and writes the report. The file, its cells and its results stay in memory,
 * because a browser writes history and storage to disk.
 */

import { getPythonBlockReason } from "../page/device";
import { delegateClick, queryRequired } from "../page/dom";
import { openLinksInNewTab } from "../page/embedding";
import { loadAsset } from "../runtime/assets";
import {
  addStallListener,
  isStalled,
  RELOAD_ADVICE,
  retryStalledDownloads,
  STALL_MESSAGE,
} from "../runtime/downloads";
import type { FileRequest } from "../runtime/messages";
import * as python from "../runtime/python";
import type { Result } from "../runtime/result";
import { ConfigForm } from "./config_form";
import { listenForFiles } from "./drop_zone";
import { ANALYSIS_BUNDLE, createEstimateRequest, createPreviewRequest } from "./file_requests";
import { type FormValues, getColumnNames } from "./form_values";
import { ReportView } from "./report_view";
import { findLocation, findRoles, type RestoredRoles, saveLocation, saveRoles } from "./role_store";

/** The values of `data-state`, which is "empty" until the first file is chosen. */
type UploadState = "ready" | "working" | "done" | "error";

interface OpenFile {
  name: string;
  bytes: ArrayBuffer;
  /** The table at the sheet and header row that Python detected. */
  defaultPreview?: Result;
  /** The table that the form shows. */
  preview?: Result;
}

const MAX_FILE_MB = 50;
const PYTHON_CHANNEL = "upload";
const WORKING_MESSAGE = "Working…";

export class UploadElement extends HTMLElement {
  private form!: ConfigForm;
  private file?: OpenFile;
  private report?: ReportView;
  /** Incremented by each change of state, so that an asynchronous task can detect that it is obsolete. */
  private stateVersion = 0;

  connectedCallback(): void {
    this.form = new ConfigForm(queryRequired(this, "form"), {
      onEdit: () => this.returnToForm(""),
      onLocationChange: (location) => this.changeLocation(location),
      onSubmit: () => this.runEstimate(),
    });
    const dropZone = queryRequired(this, ".drop-zone");
    listenForFiles(dropZone, (file) => this.openFile(file));
    dropZone.addEventListener("pointerenter", () => python.startWorker([ANALYSIS_BUNDLE]), { once: true });
    new ResizeObserver(() => this.report?.redrawCharts()).observe(dropZone);
    delegateClick(this, "[data-sample]", ({ dataset: { sample = "", roles = "" } }) =>
      this.openSample(sample, JSON.parse(roles)),
    );
    delegateClick(this, ".cancel", () => this.returnToForm("Cancelled."));
    delegateClick(this, ".save", () => this.downloadReport());
    delegateClick(this, ".retry", retryStalledDownloads);
    addStallListener(() => this.updateStallNotice());
    // The single-file explainer holds every other page too, so its links change only once there is a file to lose.
    const isSingleFileExplainer = Boolean(document.querySelector("dml-scene"));
    if (!isSingleFileExplainer) openLinksInNewTab(this.messageElement);
  }

  private get messageElement(): HTMLElement {
    return queryRequired(this, ".message");
  }

  private async openSample(fileName: string, roles: FormValues): Promise<void> {
    const samples = await this.runTask(
      () => loadAsset<Record<string, string>>("samples"),
      `The sample could not be loaded. ${RELOAD_ADVICE}`,
    );
    if (samples) this.openFile(new File([samples[fileName]], fileName), roles);
  }

  /** @param sampleRoles The roles of a sample's columns. If they are given, the analysis runs at once. */
  private async openFile(source: File, sampleRoles?: FormValues): Promise<void> {
    this.form.hide();
    this.file = undefined;
    if (source.size > MAX_FILE_MB * 1e6) {
      this.setState(
        "error",
        `The limit in the browser is ${MAX_FILE_MB} MB. The command dmlexplainer estimate reads up to 1 GB.`,
      );
      return;
    }
    const bytes = await this.runTask(() => source.arrayBuffer(), "The file could not be opened.");
    if (!bytes) return;
    const file: OpenFile = { name: source.name, bytes };
    this.file = file;
    openLinksInNewTab(this.messageElement); // leaving the page would lose the file
    this.sendRequest(createPreviewRequest(bytes, {}), (preview) => {
      file.defaultPreview = preview;
      if (sampleRoles) {
        this.showForm(file, preview, sampleRoles);
        this.runEstimate();
        return;
      }
      const savedLocation = findLocation(preview);
      this.showForm(file, preview, {}, savedLocation ? undefined : findRoles(file.name, preview));
      if (savedLocation) this.changeLocation(savedLocation);
    });
  }

  /** Previews the table at another sheet or header row. The roles are kept if it has the outcome's column. */
  private changeLocation(location: FormValues): void {
    const { file } = this;
    if (!file) return;
    const values = this.form.getValues();
    this.sendRequest(createPreviewRequest(file.bytes, location), (preview) => {
      const hasOutcome = getColumnNames(preview).includes(String(values.outcome));
      this.showForm(file, preview, values, hasOutcome ? undefined : findRoles(file.name, preview));
      saveLocation(file.defaultPreview ?? preview, location);
    });
  }

  /** Fills in the form with the `restored` roles if there are any, and otherwise with `values`. */
  private showForm(file: OpenFile, preview: Result, values: FormValues, restored?: RestoredRoles): void {
    const { form } = this;
    file.preview = preview;
    form.showTable(file.name, preview, restored?.values ?? values);
    this.setState("ready", "");
    this.saveCurrentRoles(restored?.lostFields);
    const lostLabels = [...new Set(restored?.lostFields.map((field) => form.getFieldLabel(field)))];
    const lostNotice = lostLabels.length
      ? ` Some could not be, so set these again: ${lostLabels.join(", ")}.`
      : "";
    queryRequired(this, ".restored-note").textContent = restored
      ? `Your last choices for this table are restored.${lostNotice}`
      : "";
    if (restored && (lostLabels.length || form.hasNonDefaultOptions())) form.expandOptions();
  }

  private saveCurrentRoles(lostFields: string[] = []): void {
    if (this.file?.preview)
      saveRoles(
        this.file.name,
        this.file.preview,
        this.form.getValues(),
        this.form.getFieldGroups(),
        lostFields,
      );
  }

  private runEstimate(): void {
    const { file } = this;
    if (!file) return;
    const startTime = performance.now();
    this.saveCurrentRoles();
    this.sendRequest(createEstimateRequest(file.bytes, file.name, this.form.getValues()), (result) =>
      this.showReport(result, (performance.now() - startTime) / 1000),
    );
  }

  /** Runs `request` and shows its progress or failure. On success, calls `onDone` with its last result. */
  private sendRequest(request: FileRequest, onDone: (result: Result) => void): void {
    const { messageElement } = this;
    const progressBar = queryRequired<HTMLProgressElement>(this, "progress");
    let latestResult: Result;
    progressBar.removeAttribute("value");
    this.setState("working", "");
    python.startRun(PYTHON_CHANNEL, request, {
      onLoading: (message) => {
        messageElement.textContent = message;
      },
      onStart: () => {
        messageElement.textContent = WORKING_MESSAGE;
      },
      onResult: (result) => {
        latestResult = result;
        if (result.readouts.progress) progressBar.value = result.readouts.progress.value;
      },
      onDone: () => onDone(latestResult),
      onRefusal: (message) => {
        if (message.includes("(More options")) this.form.expandOptions();
        this.setState("error", message);
        messageElement.scrollIntoView({ block: "nearest" });
      },
      onFailure: (reason) =>
        this.setState(
          "error",
          python.describeFailure(reason) + (getPythonBlockReason() ? "" : " Try again."),
        ),
    });
  }

  private async showReport(result: Result, elapsedSeconds: number): Promise<void> {
    const isShown = await this.runTask(async () => {
      this.report = new ReportView(result);
      await this.report.show(queryRequired(this, ".report"));
      return true;
    }, `The report’s charts could not be loaded. Check your connection and try again. ${RELOAD_ADVICE}`);
    if (!isShown) return;
    this.setState("done", `Estimated in your browser in ${elapsedSeconds.toFixed(1)} s.`);
    this.messageElement.scrollIntoView({ block: "start" });
  }

  private async downloadReport(): Promise<void> {
    await this.report?.downloadHtml();
    queryRequired(this, ".saved-note").hidden = false;
  }

  /**
   * Enters the working state and runs `task`. If it rejects, shows `failureMessage`.
   *
   * @returns The task's value, or undefined if it failed or the state has changed since it began.
   */
  private async runTask<T>(task: () => Promise<T>, failureMessage: string): Promise<T | undefined> {
    this.setState("working", WORKING_MESSAGE);
    const initialVersion = this.stateVersion;
    try {
      const value = await task();
      return initialVersion === this.stateVersion ? value : undefined;
    } catch {
      if (initialVersion === this.stateVersion) this.setState("error", failureMessage);
    }
  }

  /** Cancels any work and removes the report, which must not stay on screen beside other values. */
  private returnToForm(message: string): void {
    this.setState("ready", message);
    this.saveCurrentRoles();
  }

  /** Shows `state` and `message`. It aborts any request, and removes the report unless `state` is "done". */
  private setState(state: UploadState, message: string): void {
    this.stateVersion++;
    python.abortRun(PYTHON_CHANNEL);
    this.dataset.state = state;
    this.messageElement.textContent = message;
    queryRequired(this, ".progress-row").hidden = state !== "working";
    queryRequired(this, ".save").hidden = state !== "done";
    queryRequired(this, ".saved-note").hidden = true;
    this.updateStallNotice();
    if (state === "done") return;
    this.report?.dispose();
    this.report = undefined;
    delete queryRequired(this, ".report").dataset.estimate;
  }

  private updateStallNotice(): void {
    const notice = queryRequired(this, ".stall");
    notice.hidden = !isStalled() || this.dataset.state !== "working";
    queryRequired(notice, "span").textContent = STALL_MESSAGE;
    if (!notice.hidden) notice.scrollIntoView({ block: "nearest" });
  }
}
