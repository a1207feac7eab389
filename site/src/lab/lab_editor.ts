/**
 * The lab's editor with its Run and Stop buttons, for the markup in templates/lab_scene.html.
 *
 * The scene's switches generate Python, which the editor shows until the user edits it. The scene's `code` setting
 * is "" while the editor shows that generated code. A run's estimates go to the scene, which plots and judges them.
 */

import { delegateClick, queryRequired } from "../page/dom";
import type { Values } from "../runtime/result";
import type { spawnWorker } from "../runtime/worker_connection";
import type { RunController } from "../scene/run_controller";
import { CodeEditor, type EditorCommand } from "./code_editor";
import { CodeRunner } from "./code_runner";
import { DraftController, type DraftHost, type DraftOrigin } from "./draft_controller";

/** What the editor needs from its scene. */
export interface LabHost extends DraftHost {
  slug: string;
  /** In characters. */
  maxCodeLength: number;
  runController: RunController;
  spawnWorker: typeof spawnWorker;
  getSettings(): Values;
}

export class LabEditor {
  readonly drafts: DraftController;
  private readonly root: HTMLElement;
  /** The scene writes the generated code into this element after each result. */
  private readonly generatedCodeElement: HTMLElement;
  private readonly editor: CodeEditor;
  private readonly codeRunner: CodeRunner;
  /** The scene's `code` setting when it last agreed with the editor. */
  private syncedCode: string;
  /** The code of the run that the figure shows, if any. */
  private lastRunCode?: string;
  /** The estimates that `lastRunCode` has returned so far. */
  private estimates: unknown;
  private wasStoppedByUser = false;

  constructor(
    private readonly host: LabHost,
    origin: DraftOrigin,
  ) {
    this.root = queryRequired(host.root, "[data-editor]");
    this.generatedCodeElement = queryRequired(this.root, "[data-fragment=starter]");
    this.codeRunner = new CodeRunner(host.slug, host.spawnWorker);
    this.syncedCode = host.getCode();
    const editorHost = queryRequired(this.root, ".editor-host");
    this.editor = new CodeEditor(editorHost, this.syncedCode || this.generatedCode, {
      onEdit: () => this.handleEdit(),
      onRun: () => this.runEditorText(),
    });
    queryRequired(editorHost, "pre").hidden = true;
    this.drafts = new DraftController(host, origin, () => this.showOpenedDraft());
    this.observeScene();
    this.preloadWorkerOnIntent();
    this.listenForButtons();
    this.getButton("run").disabled = false;
    this.showOpenedDraft();
  }

  /** Call after each change of the scene's state. New settings rerun the code, unless it was edited or stopped. */
  handleStateChange(hasNewSettings: boolean): void {
    this.syncTextFromScene();
    if (!hasNewSettings) return;
    this.drafts.saveSettings();
    if (this.lastRunCode === undefined) return;
    if (this.isLastRunCurrent() && !this.wasStoppedByUser) this.startRun(this.lastRunCode);
    else this.discardRun("Press Run to try your code at these settings.");
  }

  private get generatedCode(): string {
    return this.generatedCodeElement.textContent ?? "";
  }

  private isLastRunCurrent(): boolean {
    return this.lastRunCode === this.editor.text;
  }

  private isSceneLive(): boolean {
    return this.host.root.dataset.state === "live";
  }

  /** Follows the generated code, and stores the verdict when the scene finishes a run of the editor's text. */
  private observeScene(): void {
    new MutationObserver(() => {
      if (!this.syncedCode) this.showText(this.generatedCode);
    }).observe(this.generatedCodeElement, { childList: true });
    new MutationObserver(() => {
      if (this.isSceneLive() && this.isLastRunCurrent()) this.drafts.saveVerdict();
    }).observe(this.host.root, { attributeFilter: ["data-state"] });
  }

  /** Starts a worker when the user focuses or points at the editor, so that Run need not wait for one. */
  private preloadWorkerOnIntent(): void {
    const preloadWorker = () => {
      if (!this.lastRunCode) this.codeRunner.prepareFreshWorker();
    };
    this.root.addEventListener("focusin", preloadWorker);
    this.root.addEventListener("pointerenter", () => {
      if (this.isSceneLive()) preloadWorker();
    });
  }

  private listenForButtons(): void {
    // The focus moves on click and not on mousedown, or the page could shift under a button that is being pressed.
    queryRequired(this.root, ".buttons").addEventListener("mousedown", (event) => event.preventDefault());
    delegateClick(this.root, "[data-action]", (button) => {
      const { action } = button.dataset;
      button.focus();
      if (action === "run") this.runEditorText();
      else if (action === "stop") this.stopRun();
      else if (action === "match") this.drafts.replaceCode("");
      else this.editor.executeCommand(action as EditorCommand);
    });
  }

  private syncTextFromScene(): void {
    if (this.host.getCode() === this.syncedCode) return;
    this.syncedCode = this.host.getCode();
    this.showText(this.syncedCode || this.generatedCode);
  }

  /** Call when the scene's code has become that of another draft. Undo must not bring back the previous one's. */
  private showOpenedDraft(): void {
    this.syncTextFromScene();
    this.editor.clearUndoHistory();
    this.discardRun(this.syncedCode ? "This code has not been run here. Read it, and then press Run." : "");
  }

  private showText(text: string): void {
    if (text === this.editor.text) return;
    this.editor.replaceText(text);
    this.discardRun("");
  }

  private handleEdit(): void {
    const { text } = this.editor;
    // "" stands for the generated code, so an empty editor is stored as a newline.
    this.syncedCode = text === this.generatedCode ? "" : text || "\n";
    this.host.setCode(this.syncedCode);
    this.drafts.saveEdit();
    if (this.codeRunner.isRunning()) return;
    this.codeRunner.prepareFreshWorker();
    this.showStatus(this.getLengthError() ?? this.flagOutdatedEstimates() ?? "");
  }

  /** Sets `data-outdated` if the plotted estimates are of other code, and then returns a message that says so. */
  private flagOutdatedEstimates(): string | undefined {
    const isOutdated = Boolean(this.estimates) && !this.isLastRunCurrent();
    this.root.toggleAttribute("data-outdated", isOutdated);
    if (isOutdated) return "The pile is from before this edit. Press Run.";
  }

  private getLengthError(): string | undefined {
    const { maxCodeLength } = this.host;
    if (this.editor.text.length > maxCodeLength)
      return `The lab and its link take at most ${maxCodeLength.toLocaleString("en")} characters.`;
  }

  private runEditorText(): void {
    const lengthError = this.getLengthError();
    if (lengthError) {
      this.showStatus(lengthError);
      return;
    }
    this.codeRunner.prepareFreshWorker();
    this.startRun(this.editor.text);
    queryRequired(this.root, ".run-controls").scrollIntoView({ block: "nearest" });
  }

  private startRun(code: string): void {
    const { runController } = this.host;
    this.clearRunOutput();
    this.lastRunCode = code;
    this.wasStoppedByUser = false;
    this.codeRunner.run(
      { ...this.host.getSettings(), code },
      {
        onOutput: (text) => queryRequired(this.root, ".output").append(text),
        onEstimates: (estimates) => {
          this.estimates = estimates;
          runController.setCodeOutput(estimates, true);
        },
        onDone: () => this.finishRun(""),
        onFailure: (message, line) => this.handleRunFailure(message, line),
      },
    );
    this.showStatus("Running your code…");
    runController.setCodeOutput(undefined, true);
  }

  private handleRunFailure(message: string, line: number): void {
    const errorOutput = queryRequired(this.root, ".error-output");
    errorOutput.textContent = message;
    errorOutput.scrollTop = errorOutput.scrollHeight;
    if (this.root.matches(":focus-within")) errorOutput.scrollIntoView({ block: "nearest" });
    if (this.isLastRunCurrent()) this.editor.setErrorLine(line);
    this.lastRunCode = undefined;
    this.estimates = undefined;
    this.finishRun(line ? `Your code stopped: see line ${line}.` : "Your code stopped.");
  }

  /** Stops the run. Its estimates stay in the figure, but new settings will not rerun it. */
  private stopRun(): void {
    this.codeRunner.stop();
    this.wasStoppedByUser = true;
    this.finishRun("Stopped.");
  }

  /** Stops any run, and removes its estimates from the figure. */
  private discardRun(statusMessage: string): void {
    const hadRun = this.lastRunCode !== undefined;
    if (hadRun) this.codeRunner.stop();
    this.clearRunOutput();
    if (hadRun) this.finishRun(statusMessage);
    else this.showStatus(statusMessage);
  }

  private clearRunOutput(): void {
    this.lastRunCode = undefined;
    this.estimates = undefined;
    for (const selector of [".output", ".error-output"]) queryRequired(this.root, selector).textContent = "";
    this.root.removeAttribute("data-outdated");
    this.editor.setErrorLine(0);
  }

  /** Tells the scene that no more estimates will come. */
  private finishRun(statusMessage: string): void {
    this.host.runController.setCodeOutput(this.estimates, false);
    this.showStatus(this.flagOutdatedEstimates() ?? statusMessage);
  }

  private getButton(action: "run" | "stop" | "match"): HTMLButtonElement {
    return queryRequired(this.root, `[data-action=${action}]`);
  }

  /** Shows `message`, and enables the buttons that now apply. */
  private showStatus(message: string): void {
    const isRunning = this.codeRunner.isRunning();
    const stopButton = this.getButton("stop");
    queryRequired(this.root, ".run-status").textContent = message;
    // Disabling a focused button would lose the keyboard focus.
    if (!isRunning && document.activeElement === stopButton) this.getButton("run").focus();
    stopButton.disabled = !isRunning;
    this.getButton("match").disabled = !this.syncedCode;
  }
}
