/** The controls above the lab's editor: the menu of drafts, the storage status, and download and upload. */

import { delegateClick, downloadBlob, queryRequired, setText } from "../page/dom";
import { type Draft, getOriginalId, parseWork, serializeWork } from "./draft_format";
import type { DraftSession } from "./draft_session";
import { exportWork, importWork, isPersistent, listDrafts, readDraft } from "./draft_store";

const DOWNLOAD_FILE_NAME = "dmlexplainer-lab.json";
/** Twice what a browser stores for a site. */
const MAX_UPLOAD_MB = 10;
const CODE_PREVIEW_LENGTH = 30;
const DATE_FORMAT = new Intl.DateTimeFormat("en-GB", {
  day: "numeric",
  month: "short",
  hour: "2-digit",
  minute: "2-digit",
});

export interface DraftPanelCallbacks {
  /** A draft was chosen in the menu. */
  onSelect(id: string): void;
  onStartOver(): void;
  /** "Back to my draft" was pressed. */
  onRestore(): void;
  onDelete(): void;
  /** An upload has been merged into the store. */
  onUpload(): void;
}

/** Returns the name that the student sees, such as "Problem 9 (2)" for `problem-9.2`. */
export function formatDraftName(id: string): string {
  const [kind, key] = getOriginalId(id).split("-");
  const name = kind === "lab" ? "Free lab" : kind === "problem" ? `Problem ${key}` : `Link ${key.slice(-3)}`;
  return id.includes(".") ? `${name} (${id.split(".")[1]})` : name;
}

/** Returns a draft's name, verdict and date. A link's draft has no meaningful name, so its first line is added. */
function formatMenuLabel(id: string, draft?: Draft): string {
  if (!draft) return formatDraftName(id);
  const name = `${formatDraftName(id)}${draft.passed ? ", passed" : ""}`;
  const firstLine = id.startsWith("link-")
    ? draft.code.trim().split("\n")[0].slice(0, CODE_PREVIEW_LENGTH)
    : "";
  return [name, DATE_FORMAT.format(new Date(draft.updated)), firstLine].filter(Boolean).join(" · ");
}

export class DraftPanel {
  private readonly menu: HTMLSelectElement;

  constructor(
    private readonly root: HTMLElement,
    private readonly callbacks: DraftPanelCallbacks,
  ) {
    this.menu = queryRequired(root, "select");
    this.menu.addEventListener("change", () => callbacks.onSelect(this.menu.value));
    delegateClick(root, "[data-draft=start-over]", callbacks.onStartOver);
    delegateClick(root, "[data-draft=restore]", callbacks.onRestore);
    delegateClick(root, "[data-draft=delete]", callbacks.onDelete);
    delegateClick(root, "[data-draft=download]", () => this.downloadDrafts());
    const fileInput = queryRequired<HTMLInputElement>(root, "[type=file]");
    fileInput.addEventListener("change", async () => {
      const file = fileInput.files?.[0];
      if (file) await this.uploadDrafts(file);
      fileInput.value = ""; // so that choosing the same file again fires a change
    });
    root.inert = false;
  }

  /** @param code The editor's text, or "" if it equals the generated code. */
  render({ id, starter }: DraftSession, code: string): void {
    this.renderMenu(id);
    const stored = readDraft(id);
    const canRestore = Boolean(stored) && (code === "" || code === starter);
    queryRequired(this.root, "[data-draft=restore]").hidden = !canRestore;
    // Disabled, not hidden: on a phone, showing it at the first keystroke would move the editor.
    Object.assign(queryRequired(this.root, "[data-draft=start-over]"), {
      hidden: canRestore || !starter,
      disabled: code === starter,
    });
    queryRequired<HTMLButtonElement>(this.root, "[data-draft=delete]").disabled = !stored;
    queryRequired(this.root, ".storage-warning").hidden = isPersistent();
  }

  /** Lists the free lab, then the stored drafts and the open one, `id`, which it selects. */
  private renderMenu(id: string): void {
    const drafts = new Map(listDrafts().map((draft) => [draft.id, draft]));
    const ids = [...new Set([id, ...drafts.keys()])].filter((draftId) => draftId !== "lab");
    ids.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    const options = ["lab", ...ids].map(
      (draftId) => new Option(formatMenuLabel(draftId, drafts.get(draftId)), draftId),
    );
    // Replacing the options would close the menu if it is open.
    if (options.map(({ outerHTML }) => outerHTML).join("") !== this.menu.innerHTML)
      this.menu.replaceChildren(...options);
    this.menu.value = id;
  }

  showMessage(message: string): void {
    setText(queryRequired(this.root, "[role=status]"), message);
  }

  private downloadDrafts(): void {
    downloadBlob(DOWNLOAD_FILE_NAME, new Blob([serializeWork(exportWork())], { type: "application/json" }));
    // A sandbox drops a download, and no script can detect that.
    this.showMessage(
      `No ${DOWNLOAD_FILE_NAME} in your downloads? Some pages block them, so copy your code instead.`,
    );
  }

  private async uploadDrafts(file: File): Promise<void> {
    try {
      if (file.size > MAX_UPLOAD_MB * 1e6) throw new Error(`it is larger than ${MAX_UPLOAD_MB} MB.`);
      const addedDrafts = importWork(parseWork(await file.text()));
      this.callbacks.onUpload();
      const names = addedDrafts.map(({ id }) => formatDraftName(id)).join("; ");
      this.showMessage(
        names ? `Added to your drafts: ${names}.` : "You already have every draft in that file.",
      );
    } catch (error) {
      this.showMessage(`Nothing was read from ${file.name}: ${(error as Error).message}`);
    }
  }
}
