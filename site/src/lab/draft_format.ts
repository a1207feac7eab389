/** The stored form of a student's work in the lab. docs/lab.md specifies it. */

export const FORMAT_VERSION = 1;
const FORMAT_NAME = "dmlexplainer-lab";
const DRAFT_ID_PATTERN = /^(lab|problem-[1-9]\d{0,2}|link-[a-z\d]{1,7})(\.[1-9]\d{0,5})?$/;

export interface Draft {
  /** `lab`, `problem-9` or `link-CHECKSUM`. Further drafts of one kind have a suffix, as in `problem-9.2`. */
  id: string;
  code: string;
  /** The code of the link that opened the draft. Empty if it began from the generated code. */
  starter: string;
  /** The settings of that link, as a query string. Reset returns to them. */
  starterSettings: string;
  /** The scene's settings, as a query string. */
  settings: string;
  /** Whether `code` passed both checks, of bias and of coverage, in its last complete run. */
  passed: boolean;
  /** When `code` last changed, in ISO 8601. */
  updated: string;
}

export interface LabWork {
  drafts: Draft[];
  /** The names of the challenges that have been met. */
  challenges: string[];
}

export const isDraftId = (id: string) => DRAFT_ID_PATTERN.test(id);

const isChallengeName = (name: unknown) => typeof name === "string" && /^\w{1,40}$/.test(name);

/** Returns the ID without a copy's suffix: `problem-9` for `problem-9.2`. */
export const getOriginalId = (id: string) => id.split(".")[0];

/** Returns the draft in `value` without any other property, or undefined if `value` is not a valid draft. */
export function parseDraft(value: unknown): Draft | undefined {
  const { id, code, starter, starterSettings, settings, passed, updated } = Object(value);
  const hasValidTypes =
    [id, code, starter, starterSettings, settings, updated].every((field) => typeof field === "string") &&
    typeof passed === "boolean";
  if (hasValidTypes && isDraftId(id) && !Number.isNaN(Date.parse(updated)))
    return { id, code, starter, starterSettings, settings, passed, updated };
}

/** Returns the contents of the file that "Download all" saves. */
export const serializeWork = (work: LabWork) =>
  JSON.stringify({ format: FORMAT_NAME, version: FORMAT_VERSION, ...work }, null, 2);

/**
 * Parses the output of `serializeWork`.
 *
 * @throws An error that is worded for the student, unless all of `text` is valid.
 */
export function parseWork(text: string): LabWork {
  let file: Record<string, unknown>;
  try {
    file = Object(JSON.parse(text));
  } catch {
    throw new Error("it is not complete JSON. Choose a file that Download all made.");
  }
  const { format, version, drafts, challenges } = file;
  if (format !== FORMAT_NAME) throw new Error("it is not a file that Download all made.");
  if (version !== FORMAT_VERSION)
    throw new Error(`it has format version ${version}, and this site reads version ${FORMAT_VERSION}.`);
  if (!Array.isArray(challenges) || !challenges.every(isChallengeName))
    throw new Error("its list of challenges is damaged.");
  if (!Array.isArray(drafts)) throw new Error("its list of drafts is damaged.");
  const parsedDrafts = drafts.map((value, index) => {
    const draft = parseDraft(value);
    if (!draft) throw new Error(`its draft number ${index + 1} is damaged.`);
    return draft;
  });
  return { drafts: parsedDrafts, challenges };
}
