/** The <dml-scene> element. It holds a scene's state, and renders every part of the scene from that state. */

import { enablePrintFigures } from "../export/print_figures";
import { ShareMenu } from "../export/share_menu";
import type { LabEditor } from "../lab/lab_editor";
import { queryAll, queryRequired } from "../page/dom";
import { readHistoryState, writeHistoryState } from "../page/history";
import { parseLinkQuery } from "../page/links";
import type { Values } from "../runtime/result";
import { AnimationPlayer } from "./animation_player";
import { renderInput } from "./control_inputs";
import { snapControlValue, summarizeWarnings } from "./controls";
import { FigureView } from "./figure_view";
import { renderVerdict } from "./guess";
import { addInputHandlers } from "./input_handlers";
import { loadLabEditor } from "./lab_binding";
import { parseState, serializeState } from "./link_query";
import { RunController } from "./run_controller";
import { pageLoaded, SceneActivator } from "./scene_activator";
import type { SceneContext } from "./scene_context";
import { enableScrollNavigation } from "./scroll_navigation";
import {
  applyChanges,
  getSettings,
  getValues,
  getViewParameters,
  INITIAL_STATE,
  isAnswerConcealed,
  isStaticChartCurrent,
  listMaskedControls,
  moveToStep,
  type SceneState,
} from "./state";
import { enableButtonNavigation, highlightStep } from "./step_buttons";
import type { SceneConfig } from "./types";

/** The URL parameters that belong to the page, and are kept when a scene rewrites the URL. */
const PAGE_PARAMETERS = ["scene", "mode", "theme"];

export class SceneElement extends HTMLElement implements SceneContext {
  readonly root = this;
  readonly slug = this.getAttribute("name") ?? "";
  readonly config: SceneConfig = JSON.parse(this.dataset.config ?? "");
  state = INITIAL_STATE;
  readonly figure: FigureView = new FigureView(this, this.slug, this.config, {
    requestSettings: (query) => this.requestValues(query),
    onAnswerChange: () => this.#updateVerdict(),
    onLoadFailure: () => this.runController.reportLoadFailure(),
  });
  readonly runController = new RunController(this, this.slug, this.config, this.figure);

  /** Whether the scene is alone on a page of its own, where buttons change the step. */
  readonly #isEmbedded = this.classList.contains("embed");
  readonly #isLab = this.classList.contains("lab");
  /** Whether the page's URL describes this scene, which it does if the page has no other. */
  readonly #ownsUrl = this.#isEmbedded || (this.#isLab && !document.querySelector("dml-scene.story"));
  readonly #inputs = queryAll<HTMLInputElement>(this, "input[name]");
  readonly #player = new AnimationPlayer(
    this,
    (name) => Number(this.figure.parameters.values[name]),
    (name, value) => this.#setPlayedValue(name, value),
  );
  readonly #activator: SceneActivator = new SceneActivator(this, this.#player);
  readonly #shareMenu: ShareMenu = new ShareMenu(this);
  #labEditor?: LabEditor;
  #scrollToStep?: (step: number) => void;
  #highlightedStep?: number;

  connectedCallback(): void {
    const { slug, config } = this;
    const pageQuery = parseLinkQuery();
    const isLinkTarget = this.#ownsUrl || pageQuery.get("scene") === slug;
    const query = new URLSearchParams(
      isLinkTarget ? [...Object.entries(config.initialQuery), ...pageQuery] : [],
    );
    const problem = query.get("problem");
    if (this.#isLab) query.delete("problem");
    const link = parseState(config, query);

    // After a reload or Back, the state in the history takes precedence over the link.
    const savedState = readHistoryState<SceneState>(slug);
    this.showWarnings(savedState ? [] : link.warnings);
    this.state = savedState && savedState.step < config.steps.length ? savedState : link.state;
    this.figure.parameters.setValues(getValues(config, this.state));
    enablePrintFigures(this);
    this.setState(this.state, { shouldRun: config.hasStoredRuns });

    this.#enableNavigation();
    if (!this.#isEmbedded && isLinkTarget && !savedState)
      pageLoaded.then(() => this.navigateToStep(link.state.step));
    addInputHandlers(this);
    this.#activator.observeViewport(this.#isEmbedded, () => {
      // The reload may have come before the URL was updated to match the saved state.
      if (savedState && this.#ownsUrl) this.#saveState();
    });
    if (this.#isLab) this.#openLabEditor(problem);
  }

  /** @param shouldRun Whether to request a run if the settings have changed. */
  setState(state: SceneState, { shouldAnimate = true, shouldRun = true } = {}): void {
    const { config, figure, runController } = this;
    const previousValues = getValues(config, this.state);
    this.state = state;
    if (state.step !== this.#highlightedStep) highlightStep(this, state.step);
    this.#highlightedStep = state.step;
    const isConcealed = isAnswerConcealed(config, state);
    this.toggleAttribute("data-concealed", isConcealed);
    // Each frame of a drag changes one or two settings of what may be dozens, so render only those.
    this.#renderInputs(shouldAnimate || isConcealed ? {} : previousValues);
    figure.showPanels(config.steps[state.step].show, (name) => isStaticChartCurrent(config, state, name));
    if (shouldAnimate) figure.parameters.animateTo(getViewParameters(config, state));
    else figure.parameters.setValues(getViewParameters(config, state));
    this.#updateVerdict();
    this.#shareMenu.refresh();
    this.#saveState();
    const hasNewSettings = runController.setSettings(getSettings(config, state));
    this.#labEditor?.handleStateChange(hasNewSettings);
    if (hasNewSettings && shouldRun) runController.requestRun();
  }

  changeValues(values: Values, shouldAnimate = true): void {
    this.setState(applyChanges(this.state, values), { shouldAnimate });
  }

  requestValues(query: string): void {
    const { controls } = this.config;
    const currentValues = getValues(this.config, this.state);
    const values: Values = {};
    for (const [name, text] of new URLSearchParams(query))
      values[name] = snapControlValue(controls[name], text, currentValues[name]);
    // Numbers follow a drag without delay.
    const shouldAnimate = Object.keys(values).some((name) => controls[name].type !== "number");
    this.changeValues(values, shouldAnimate);
  }

  navigateToStep(step: number): void {
    if (this.#scrollToStep) this.#scrollToStep(step);
    else this.#setStep(step);
  }

  showWarnings(warnings: string[]): void {
    queryRequired(this, ".note").textContent = summarizeWarnings(warnings);
  }

  #enableNavigation(): void {
    const setStep = (step: number) => this.#setStep(step);
    if (this.#isEmbedded) enableButtonNavigation(this, () => this.state.step, setStep);
    else if (this.querySelector("[data-step]")) this.#scrollToStep = enableScrollNavigation(this, setStep);
  }

  #setStep(step: number): void {
    if (step === this.state.step) return;
    this.#player.pause();
    this.setState(moveToStep(this.config, this.state, step));
  }

  async #openLabEditor(problem: string | null): Promise<void> {
    try {
      this.#labEditor = await loadLabEditor(this, problem);
    } catch {
      this.showWarnings(["The editor could not be loaded. Reload the page."]);
    }
  }

  /** @param renderedValues An input whose value is the same as here is skipped. */
  #renderInputs(renderedValues: Values): void {
    const { config, state } = this;
    const values = getValues(config, state);
    const maskedNames = listMaskedControls(config, state);
    for (const input of this.#inputs) {
      const { name } = input;
      if (values[name] === renderedValues[name]) continue;
      renderInput(input, config.controls[name], values[name], {
        isFeatured: config.steps[state.step].controls.includes(name),
        isMasked: maskedNames.includes(name),
      });
    }
  }

  /** On a slide, where an audience votes, the verdict is withheld until the step that gives the answer. */
  #updateVerdict(): void {
    const { guess, controls } = this.config;
    if (!guess) return;
    const isWithheld = this.closest("[data-mode=slide]") && this.state.step < guess.answerStep;
    const answer = isWithheld ? undefined : this.figure.answer;
    renderVerdict(this, controls.guess, getValues(this.config, this.state).guess, answer);
  }

  /** Saves the state in the history entry, and in the URL too while this scene is visible and owns it. */
  #saveState(): void {
    const shouldUpdateUrl = this.#ownsUrl && this.#activator.isVisible;
    writeHistoryState(this.slug, this.state, shouldUpdateUrl ? this.#buildPageQuery() : undefined);
  }

  #buildPageQuery(): URLSearchParams {
    const urlParameters = [...new URLSearchParams(location.search)];
    const pageParameters = urlParameters.filter(([name]) => PAGE_PARAMETERS.includes(name));
    return new URLSearchParams([...serializeState(this.config, this.state), ...pageParameters]);
  }

  /** During Play, the state and the control move by the control's step, and the figure moves continuously. */
  #setPlayedValue(name: string, value: number): void {
    const control = this.config.controls[name];
    this.changeValues({ [name]: control ? snapControlValue(control, String(value), value) : value }, false);
    this.figure.parameters.setValues({ [name]: value });
  }
}
