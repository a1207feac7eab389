/** Connects the lab's editor to the student's drafts: opens the right one, and saves each edit. */

import { queryAll, queryRequired } from "../page/dom";
import type { Draft } from "./draft_format";
import { DraftPanel, formatDraftName } from "./draft_panel";
import {
  type DraftReference,
  DraftSession,
  findDraftId,
  findLatestFreeWork,
  isFreeWork,
} from "./draft_session";
import { isPersistent, listChallenges, readDraft, recordChallenge } from "./draft_store";

/** What the page's history entry records, so that a reload or Back reopens the same draft. */
export interface DraftHistory extends DraftReference {
  /** Whether the entry's own copy of the code is the only one, because the browser refused to store it. */
  unsaved: boolean;
}

/** The scene's side of the interface. Its code is "" while the editor holds the generated code. */
export interface DraftHost {
  root: HTMLElement;
  getCode(): string;
  setCode(code: string): void;
  /** The settings that differ from their defaults, as a query string. */
  getSettingsQuery(): string;
  /** Applies the settings in `query`, and makes Reset return to those in `baseQuery`. */
  setSettingsQuery(query: string, baseQuery: string): void;
  /** Records the open draft in the page's history entry. */
  rememberDraft(history: DraftHistory): void;
}

/** How the page was opened. */
export interface DraftOrigin {
  /** The link's `problem` parameter. */
  problem?: string | null;
  /** Present after a reload, Back or Forward. */
  history?: DraftHistory;
}

export class DraftController {
  private session!: DraftSession;
  private readonly panel: DraftPanel;

  /** @param onDraftOpened Called when the scene's code has become that of another draft. */
  constructor(
    private readonly host: DraftHost,
    { problem, history }: DraftOrigin,
    private readonly onDraftOpened: () => void,
  ) {
    this.panel = new DraftPanel(queryRequired(host.root, ".drafts"), {
      onSelect: (id) => this.openStoredDraft(id),
      onStartOver: () => this.replaceCode(this.session.starter),
      onRestore: () => this.loadDraft(this.session, { restoreSettings: true }),
      onDelete: () => this.deleteCurrentDraft(),
      onUpload: () => this.refreshAfterUpload(),
    });
    if (history?.unsaved) {
      this.session = new DraftSession(history);
      this.session.markReplaced();
      this.saveEdit();
    } else if (history) this.loadDraft(history, { restoreSettings: false });
    else this.openLink(host.getCode(), problem);
    addEventListener("storage", () => {
      this.reportCopy(this.session.resolveConflict(), "Another tab changed this draft, so yours is now");
      this.syncChallenges();
      this.render();
    });
    new MutationObserver(() => this.syncChallenges()).observe(this.challengeList, { childList: true });
    this.syncChallenges();
  }

  /** Opens the draft for a link that has `code` and the scene's current settings. */
  openLink(code: string, problem?: string | null): void {
    const settings = this.host.getSettingsQuery();
    const id = findDraftId(code, settings, problem);
    const stored = readDraft(id);
    const isSharedCopy = stored?.code === code;
    const isMenuLink = id === "lab" && !this.host.root.classList.contains("embed");
    const latestFreeWork = isMenuLink && !stored ? findLatestFreeWork() : undefined;
    if (latestFreeWork) {
      // A reader who came by a link in the article returns by the site menu. Edits here do not change that link's draft.
      this.loadDraft(
        { id, starter: latestFreeWork.code, starterSettings: latestFreeWork.settings },
        { restoreSettings: true },
      );
      this.panel.showMessage(
        `The free lab has no draft yet, so this is a copy of “${formatDraftName(latestFreeWork.id)}”.`,
      );
    } else if (isSharedCopy) {
      // Whoever runs a shared link must get the same numbers, so it keeps its own settings.
      this.loadDraft(stored, { restoreSettings: false });
      this.panel.showMessage("");
    } else if (stored && ["", stored.starterSettings].includes(settings))
      this.loadDraft({ ...stored, starter: code || stored.starter }, { restoreSettings: true });
    else this.loadDraft({ id, starter: code, starterSettings: settings }, { restoreSettings: false });
  }

  /** Opens the draft of the history entry that Back or Forward has reached, with its own settings. */
  openVisited(reference: DraftReference): void {
    if (reference.id !== this.session.id) this.loadDraft(reference, { restoreSettings: true });
  }

  /** Call after each edit, once the scene has the new code. */
  saveEdit(): void {
    const { id, saved } = this.session;
    if (!saved) this.panel.showMessage("");
    const copy = this.session.saveCode(this.host.getCode(), this.host.getSettingsQuery());
    if (id !== this.session.id) this.reportCopy(copy, "This draft has changed elsewhere, so yours is now");
    else this.reportCopy(copy, "Your earlier code is kept as");
    this.render();
  }

  saveSettings(): void {
    this.session.saveProgress(this.host.getCode(), { settings: this.host.getSettingsQuery() });
  }

  /** Call when a run of the editor's current text has finished. */
  saveVerdict(): void {
    const checks = queryAll(this.host.root, "[data-fragment=verdict] li");
    if (!checks.length) return;
    const passed = checks.every(({ dataset }) => dataset.met === "true");
    this.session.saveProgress(this.host.getCode(), { passed });
    this.render();
  }

  /** Shows `code` in the editor. The draft is kept, and becomes a copy if the student edits `code`. */
  replaceCode(code: string): void {
    this.session.markReplaced();
    this.host.setCode(code);
    this.panel.showMessage("");
    this.render();
  }

  private get challengeList(): HTMLElement {
    return queryRequired(this.host.root, "[data-fragment=challenges]");
  }

  private openStoredDraft(id: string): void {
    this.loadDraft(readDraft(id) ?? { id, starter: "", starterSettings: "" }, { restoreSettings: true });
  }

  /** Starts a session on a draft, and shows its saved code, or else its starter. */
  private loadDraft(reference: DraftReference, { restoreSettings }: { restoreSettings: boolean }): void {
    this.session = new DraftSession(reference);
    const { saved, starter, starterSettings } = this.session;
    this.host.setCode(saved?.code ?? starter);
    if (restoreSettings) this.host.setSettingsQuery(saved?.settings ?? starterSettings, starterSettings);
    this.onDraftOpened();
    const hint = starter ? " Start over shows the link’s own code." : "";
    this.panel.showMessage(saved ? `This is your saved draft.${hint}` : "");
    this.render();
  }

  private deleteCurrentDraft(): void {
    this.session.deleteSaved();
    this.replaceCode(this.session.starter);
    this.panel.showMessage("Deleted. Undo brings it back, until you leave this draft.");
  }

  private refreshAfterUpload(): void {
    if (!this.session.saved && readDraft(this.session.id)) this.openStoredDraft(this.session.id);
    this.syncChallenges();
    this.render();
  }

  /** Tells the student the name of `copy`, if one was made. */
  private reportCopy(copy: Draft | undefined, explanation: string): void {
    if (copy) this.panel.showMessage(`${explanation} “${formatDraftName(copy.id)}”.`);
  }

  /** Stores each challenge that the latest result meets in the free lab, and marks each that is stored. */
  private syncChallenges(): void {
    const stored = listChallenges();
    for (const { dataset } of queryAll(this.challengeList, "[data-challenge]")) {
      const name = dataset.challenge ?? "";
      if (stored.includes(name)) dataset.met = "true";
      else if (dataset.met && isFreeWork(this.session)) recordChallenge(name);
    }
  }

  private render(): void {
    const { id, starter, starterSettings } = this.session;
    this.host.rememberDraft({ id, starter, starterSettings, unsaved: !isPersistent() });
    // Beside a problem's code or a link's, the challenges' check marks could be mistaken for its verdict.
    queryRequired(this.host.root, ".challenges").hidden = !isFreeWork(this.session);
    this.panel.render(this.session, this.host.getCode());
  }
}
