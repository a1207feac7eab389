/** Downloading and uploading a student's work. */

import { beforeEach, expect, test } from "vitest";
import { LabTab } from "../support/lab_tab";
import { readRepositoryFile } from "../support/page_templates";

/** The manual's example of format version 1, which every later release must open. */
const DOCUMENTED_JSON = readRepositoryFile("docs/lab.md").match(/```json\n(.*?)```/s)?.[1] as string;
const DOCUMENTED_WORK = JSON.parse(DOCUMENTED_JSON);
const [DOCUMENTED_DRAFT] = DOCUMENTED_WORK.drafts;

const serializeDraftFile = (overrides: object) => JSON.stringify({ ...DOCUMENTED_WORK, ...overrides });

beforeEach(() => localStorage.clear());

test("an upload adds to the drafts and replaces none", async () => {
  const tab = await LabTab.open({ code: "# starter", problem: "9" });
  expect(await tab.uploadDraftFile(DOCUMENTED_JSON)).toBe("Added to your drafts: Problem 9.");
  expect(tab.text).toBe(DOCUMENTED_DRAFT.code);
  expect(await tab.downloadWork()).toEqual(DOCUMENTED_WORK);
  tab.enterCode("# newer");
  expect(await tab.uploadDraftFile(DOCUMENTED_JSON)).toBe("Added to your drafts: Problem 9 (2).");
  expect(await tab.uploadDraftFile(DOCUMENTED_JSON)).toContain("already");
  expect(await tab.downloadCodeById()).toEqual({
    "problem-9": "# newer",
    "problem-9.2": DOCUMENTED_DRAFT.code,
  });
});

test.each([
  ["not complete JSON", DOCUMENTED_JSON.slice(0, -20)],
  ["not a file that Download all made", "null"],
  ["format version 2", serializeDraftFile({ version: 2 })],
  [
    "draft number 2",
    serializeDraftFile({ drafts: [DOCUMENTED_DRAFT, { ...DOCUMENTED_DRAFT, id: "<img src=x>" }] }),
  ],
  ["draft number 1", serializeDraftFile({ drafts: [{ ...DOCUMENTED_DRAFT, updated: "soon" }] })],
  ["list of challenges", serializeDraftFile({ challenges: [null] })],
  ["larger than 10 MB", " ".repeat(11_000_000)],
])("an invalid upload stores nothing, and reports %j", async (expectedMessage, text) => {
  const tab = await LabTab.open();
  expect(await tab.uploadDraftFile(text)).toContain(expectedMessage);
  expect(await tab.downloadWork()).toEqual({ ...DOCUMENTED_WORK, drafts: [], challenges: [] });
});
