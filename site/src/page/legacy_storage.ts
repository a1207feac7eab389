/** Removes the user's data that earlier releases of the site left in this browser. */

import { deleteHistoryState } from "./history";

/** Deletes the uploaded file from IndexedDB, and its preview from the history entry. */
export function deleteLegacyUploads(): void {
  deleteHistoryState("upload");
  try {
    indexedDB.deleteDatabase("dmlexplainer");
  } catch {
    // A sandboxed frame has no storage, so nothing was stored.
  }
}
