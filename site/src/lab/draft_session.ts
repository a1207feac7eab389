/** The draft that one tab's editor has open. Only an edit of a draft's latest code replaces that code. */

import { computeChecksum } from "../page/checksum";
import { type Draft, isDraftId } from "./draft_format";
import { deleteDraft, hasEntry, listDrafts, readDraft, writeCopy, writeDraft } from "./draft_store";

/** Identifies a draft, which is stored only from its first edit. */
export type DraftReference = Pick<Draft, "id" | "starter" | "starterSettings">;

/**
 * Returns the ID of the draft that a link opens.
 *
 * @param code The link's code, or "" if it has none.
 * @param settings The link's settings, as a query string.
 * @param problem The link's `problem` parameter, if any.
 */
export function findDraftId(code: string, settings: string, problem?: string | null): string {
  const drafts = listDrafts().sort((a, b) => a.id.localeCompare(b.id));
  const linkId = `link-${computeChecksum(`${settings}#${code}`)}`;
  // A problem's link may lack its `problem` parameter, but its code and settings still identify it.
  const draftFromSameLink = drafts.find(
    ({ starter, starterSettings }) => code && starter === code && starterSettings === settings,
  );
  const problemId = `problem-${problem}`;
  if (isDraftId(problemId)) return hasEntry(problemId) ? problemId : (draftFromSameLink?.id ?? problemId);
  if (!code) return settings ? linkId : "lab";
  return (drafts.find((draft) => draft.code === code) ?? draftFromSameLink)?.id ?? linkId;
}

/** Whether the draft is the free lab's, or began from a link to the lab that only has settings. */
export const isFreeWork = ({ id, starter }: DraftReference) =>
  id.startsWith("lab") || (id.startsWith("link-") && !starter);

/** Returns the most recently edited draft for which `isFreeWork` holds. */
export function findLatestFreeWork(): Draft | undefined {
  const drafts = listDrafts().filter(isFreeWork);
  return drafts.sort((a, b) => Date.parse(b.updated) - Date.parse(a.updated))[0];
}

export class DraftSession {
  id: string;
  readonly starter: string;
  readonly starterSettings: string;
  /** The draft as this tab last read or wrote it. */
  saved?: Draft;
  private hasWritten = false;
  /** The latest code known to pass both checks, so that reverting an edit restores `passed`. */
  private passedCode?: string;
  /** Whether the editor's text does not derive from the saved code, so that saving it needs a backup. */
  private isDetached = false;
  /** The saved code that a button last took out of the editor. Undo and Redo can do so again. */
  private replacedCode?: string;
  /** The copy that preserves `replacedCode`, until Undo makes it redundant. */
  private backupId?: string;

  constructor({ id, starter, starterSettings }: DraftReference) {
    this.id = id;
    this.starter = starter;
    this.starterSettings = starterSettings;
    this.saved = readDraft(id);
  }

  /** Call when Match switches or Start over replaces the editor's text. The stored draft does not change. */
  markReplaced(): void {
    this.isDetached = true;
    this.replacedCode = this.saved?.code;
  }

  /**
   * Stores an edit. Returns the copy that was made to avoid overwriting other code, if any.
   *
   * @param code The editor's text, or "" if it equals the generated code.
   * @param settings The scene's settings, as a query string.
   */
  saveCode(code: string, settings: string): Draft | undefined {
    if (this.saved?.passed) this.passedCode = this.saved.code;
    const wasDetached = this.isDetached;
    this.isDetached = code === "" || code === this.starter;
    if (this.isDetached) {
      // The student has reverted every edit, so there is no draft.
      if (this.isInSync() && this.saved?.code !== this.replacedCode) this.deleteSaved();
      return undefined;
    }
    const stored = readDraft(this.id);
    if (stored?.code === code) {
      this.saved = stored;
      return undefined;
    }
    const { id, starter, starterSettings } = this;
    const updated = new Date().toISOString();
    const passed = code === this.passedCode;
    const draft = { id, code, starter, starterSettings, settings, passed, updated };
    this.hasWritten = true;
    if (hasEntry(id) && !this.isInSync()) return this.moveToCopy(draft);
    const backup = stored && wasDetached ? writeCopy(stored) : undefined;
    if (backup) this.backupId = backup.id;
    this.storeDraft(this.reclaimBackup(code) ?? draft);
    return backup;
  }

  /** Stores the settings or the verdict that belong to `code`, if that is the draft's code. */
  saveProgress(code: string, progress: Partial<Pick<Draft, "settings" | "passed">>): void {
    const stored = readDraft(this.id);
    if (stored?.code !== code) return;
    if (progress.passed === false && code === this.passedCode) this.passedCode = undefined;
    const draft = { ...stored, ...progress };
    if (JSON.stringify(draft) !== JSON.stringify(stored)) this.storeDraft(draft);
  }

  /** Call when another tab has written. If it replaced code that was typed here, returns the copy that keeps it. */
  resolveConflict(): Draft | undefined {
    if (this.saved && this.hasWritten && hasEntry(this.id) && !this.isInSync())
      return this.moveToCopy(this.saved);
  }

  deleteSaved(): void {
    deleteDraft(this.id);
    this.saved = undefined;
  }

  /** Whether the stored code is what this tab last read or wrote. */
  private isInSync(): boolean {
    return this.saved !== undefined && readDraft(this.id)?.code === this.saved.code;
  }

  /** If the backup holds `code`, deletes it and returns its contents under this draft's ID. */
  private reclaimBackup(code: string): Draft | undefined {
    const backup = this.backupId ? readDraft(this.backupId) : undefined;
    if (backup?.code !== code) return undefined;
    deleteDraft(backup.id);
    return { ...backup, id: this.id };
  }

  private storeDraft(draft: Draft): void {
    writeDraft(draft);
    this.saved = draft;
  }

  /** Stores `draft` under an unused ID, and continues the session there. */
  private moveToCopy(draft: Draft): Draft {
    this.saved = writeCopy(draft);
    this.id = this.saved.id;
    return this.saved;
  }
}
