/** Shortens a worker's error to a reason that fits in a status line. */

const MAX_REASON_LENGTH = 160;

export const truncateReason = (reason: string) => reason.slice(0, MAX_REASON_LENGTH);

/** Returns the last line of `errorText`, truncated. In a Python traceback, that line names the exception. */
export const summarizeCrash = (errorText: string) => truncateReason(errorText.trim().split("\n").pop() ?? "");
