/** A student's drafts and challenges in localStorage. Each has its own key, so two tabs never race for one. */

import { JsonStore } from "../page/json_store";
import { type Draft, FORMAT_VERSION, getOriginalId, type LabWork, parseDraft } from "./draft_format";

const draftEntries = new JsonStore("localStorage", "dmlexplainer-lab:draft:");
const challengeEntries = new JsonStore("localStorage", "dmlexplainer-lab:challenge:");

/** Whether the browser has stored every draft. If not, they last only until the page is closed. */
export const isPersistent = () => draftEntries.isPersistent();

/** Returns undefined if the entry is absent, damaged or of another format version. */
export function readDraft(id: string): Draft | undefined {
  const entry = Object(draftEntries.read(id));
  return entry.version === FORMAT_VERSION ? parseDraft({ ...entry, id }) : undefined;
}

/** Whether `id` has an entry, even one that `readDraft` cannot read. */
export const hasEntry = (id: string) => draftEntries.listKeys().includes(id);

export const listDrafts = () => draftEntries.listKeys().flatMap((id) => readDraft(id) ?? []);

export function writeDraft({ id, ...fields }: Draft): void {
  draftEntries.write(id, { version: FORMAT_VERSION, ...fields });
}

export const deleteDraft = (id: string) => draftEntries.remove(id);

/** Returns `id` without its suffix if that is unused, and otherwise with the first unused suffix. */
function findUnusedId(id: string): string {
  const originalId = getOriginalId(id);
  let candidate = originalId;
  for (let suffix = 2; hasEntry(candidate); suffix++) candidate = `${originalId}.${suffix}`;
  return candidate;
}

/** Stores `draft` under an unused ID of the same kind, and returns the copy. */
export function writeCopy(draft: Draft): Draft {
  const copy = { ...draft, id: findUnusedId(draft.id) };
  writeDraft(copy);
  return copy;
}

/** Returns the names of the challenges that the student has met. */
export const listChallenges = () => challengeEntries.listKeys();

export const recordChallenge = (name: string) => challengeEntries.write(name, { version: FORMAT_VERSION });

export const exportWork = (): LabWork => ({ drafts: listDrafts(), challenges: listChallenges() });

/**
 * Merges drafts and challenges into the store, and overwrites no code: a draft whose ID is in use becomes a copy.
 *
 * @returns The drafts that were added, which excludes those whose code was already stored.
 */
export function importWork({ drafts, challenges }: LabWork): Draft[] {
  for (const name of challenges) recordChallenge(name);
  const addedDrafts: Draft[] = [];
  const existingDrafts = listDrafts();
  const conflictingDrafts: Draft[] = [];
  for (const draft of drafts) {
    const duplicate = existingDrafts.find(
      ({ id, code }) => getOriginalId(id) === getOriginalId(draft.id) && code === draft.code,
    );
    if (duplicate) writeDraft({ ...duplicate, passed: duplicate.passed || draft.passed });
    else if (hasEntry(draft.id)) conflictingDrafts.push(draft);
    else {
      writeDraft(draft);
      addedDrafts.push(draft);
    }
  }
  // Copies are written last, so that none takes the ID of a later draft in the file.
  return [...addedDrafts, ...conflictingDrafts.map(writeCopy)];
}
