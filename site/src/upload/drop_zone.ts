/** The area in which the user chooses a file, with its file input or by dropping one. */

import { queryRequired } from "../page/dom";

/** Calls `onFile` with each file that is chosen or dropped in `dropZone`. */
export function listenForFiles(dropZone: HTMLElement, onFile: (file: File) => void): void {
  for (const eventType of ["dragover", "dragleave", "drop"] as const) {
    dropZone.addEventListener(eventType, (event) => {
      event.preventDefault();
      dropZone.classList.toggle("drag-over", eventType === "dragover");
      const file = eventType === "drop" && event.dataTransfer?.files[0];
      if (file) onFile(file);
    });
  }
  const fileInput = queryRequired<HTMLInputElement>(dropZone, "[type=file]");
  fileInput.addEventListener("change", () => {
    const file = fileInput.files?.[0];
    if (file) onFile(file);
    fileInput.value = ""; // so that choosing the same file again, after editing it, fires a change
  });
}
