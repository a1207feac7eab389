/** A student's work survives navigation, links, other tabs and storage failures. */

import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import type { DraftHistory } from "../../src/lab/draft_controller";
import { GENERATED_CODE, LabTab, waitForNextTask } from "../support/lab_tab";

const getProblemLink = (problem: number) => ({ code: `# starter ${problem}`, problem: String(problem) });
const openProblem = (problem: number) => LabTab.open(getProblemLink(problem));
const isStorageWarningShown = (tab: LabTab) => !tab.getElement(".storage-warning").hidden;

beforeEach(() => localStorage.clear());

describe("opening a link", () => {
  test("gives each problem and the free lab its own draft", async () => {
    (await openProblem(9)).enterCode("# nine");
    expect((await openProblem(10)).text).toBe("# starter 10");
    (await openProblem(5)).enterCode("# five");
    const freeLab = await LabTab.open();
    expect(freeLab.text).toBe(GENERATED_CODE);
    freeLab.enterCode("# free");
    expect((await openProblem(9)).text).toBe("# nine");
    expect((await openProblem(5)).text).toBe("# five");
    const tab = await LabTab.open();
    expect(tab.text).toBe("# free");
    expect(await tab.downloadCodeById()).toEqual({
      lab: "# free",
      "problem-5": "# five",
      "problem-9": "# nine",
    });
  });

  test.each(["", "# template"])(
    "with code %j keeps a draft and base settings for each link",
    async (code) => {
      const firstLink = { code, settings: "n=200" };
      (await LabTab.open(firstLink)).enterCode("# first").changeSettings("n=1000");
      const secondTab = await LabTab.open({ code, settings: "n=300", isEmbedded: true });
      expect(secondTab.text).toBe(code || GENERATED_CODE);
      secondTab.enterCode("# second").changeSettings("n=400");
      const tab = await LabTab.open(firstLink);
      expect([tab.text, tab.settings, tab.baseSettings]).toEqual(["# first", "n=1000", "n=200"]);
      tab.selectDraft(secondTab.historyEntry?.id as string);
      expect([tab.text, tab.settings, tab.baseSettings]).toEqual(["# second", "n=400", "n=300"]);
    },
  );

  test("from the site menu continues work from an article's link without changing it", async () => {
    (await LabTab.open({ settings: "n=200" })).enterCode("# from the article");
    const tab = await LabTab.open();
    expect([tab.text, tab.settings]).toEqual(["# from the article", "n=200"]);
    tab.enterCode("# scratch");
    expect(Object.values(await tab.downloadCodeById()).sort()).toEqual(["# from the article", "# scratch"]);
  });

  test("to a problem finds work begun from the same link without its problem parameter", async () => {
    (await LabTab.open({ code: getProblemLink(9).code })).enterCode("# begun earlier");
    const tab = await openProblem(9);
    expect(tab.text).toBe("# begun earlier");
    expect(tab.selectedDraftLabel).toMatch(/# begun earlier$/);
  });

  test("with shared code never overwrites a draft", async () => {
    (await LabTab.open()).enterCode("# free");
    const problemTab = (await openProblem(9)).enterCode("# classmate").enterCode("# mine");
    problemTab.editor.drafts.openLink("# pasted");
    expect(problemTab.text).toBe("# pasted");
    const sharedTab = await LabTab.open({ code: "# classmate" });
    expect(sharedTab.text).toBe("# classmate");
    sharedTab.enterCode("# classmate, edited");
    const tab = await LabTab.open({ code: "# classmate" });
    expect(tab.text).toBe("# classmate, edited");
    expect(tab.clickButton("Start over").text).toBe("# classmate");
    const storedCode = Object.values(await tab.downloadCodeById());
    expect(storedCode.sort()).toEqual(["# classmate, edited", "# free", "# mine"]);
  });

  test("with a stored draft's code keeps the link's settings", async () => {
    (await LabTab.open()).enterCode("# mine").changeSettings("n=1000");
    expect((await LabTab.open({ code: "# mine", settings: "n=200" })).settings).toBe("n=200");
  });
});

describe("switching drafts", () => {
  test("clears the undo history, and survives a reload", async () => {
    (await openProblem(9)).enterCode("# nine");
    const tab = (await LabTab.open()).enterCode("# free").selectDraft("problem-9");
    expect(tab.clickButton("Undo").text).toBe("# nine");
    expect((await tab.reload()).text).toBe("# nine");
  });

  test("by Back and Forward restores each draft's own settings", async () => {
    const tab = (await LabTab.open()).enterCode("# free");
    const freeEntry = tab.historyEntry as DraftHistory;
    tab.editor.drafts.openLink("# starter", "12");
    const problemEntry = tab.enterCode("# twelve").historyEntry as DraftHistory;
    tab.editor.drafts.openVisited(freeEntry);
    expect(tab.text).toBe("# free");
    tab.changeSettings("n=1000").editor.drafts.openVisited(problemEntry);
    expect(tab.text).toBe("# twelve");
    const { drafts } = await tab.enterCode("# twelve, edited").downloadWork();
    expect(drafts).toMatchObject([
      { id: "lab", code: "# free", settings: "n=1000" },
      { id: "problem-12", code: "# twelve, edited", settings: "" },
    ]);
  });
});

test.each([
  ["Match switches", GENERATED_CODE],
  ["Start over", "# starter 9"],
])("%s replaces the code without losing it", async (button, replacement) => {
  let tab = (await openProblem(9)).enterCode("# solution");
  expect(tab.clickButton(button).text).toBe(replacement);
  expect(tab.clickButton("Back to my draft").text).toBe("# solution");
  tab = await tab.clickButton(button).reload();
  expect(tab.text).toBe("# solution");
  tab.clickButton(button).enterCode("# second attempt");
  expect(await tab.downloadCodeById()).toEqual({
    "problem-9": "# second attempt",
    "problem-9.2": "# solution",
  });
  expect(tab.clickButton("Undo").clickButton("Undo").text).toBe("# solution");
  tab.enterCode("# solution, improved");
  expect(await tab.downloadCodeById()).toEqual({ "problem-9": "# solution, improved" });
});

test("a deleted draft returns with Undo, but not with a reload", async () => {
  const tab = (await LabTab.open()).enterCode("# mine").clickButton("Delete this draft");
  expect(tab.draftMessage).toContain("Deleted");
  tab.clickButton("Undo");
  expect(tab.draftMessage).not.toContain("Deleted");
  expect(await tab.downloadCodeById()).toEqual({ lab: "# mine" });
  expect((await tab.clickButton("Delete this draft").reload()).text).toBe(GENERATED_CODE);
});

describe("storage", () => {
  test("shared with another tab never loses either tab's code", async () => {
    const firstTab = await LabTab.open();
    const staleTab = await LabTab.open();
    firstTab.enterCode("# first");
    staleTab.fireStorageEvent();
    expect(staleTab.selectedDraftLabel).toContain("Free lab ·");
    expect(await staleTab.enterCode("# stale").downloadCodeById()).toEqual({
      lab: "# first",
      "lab.2": "# stale",
    });
    const laterTab = await LabTab.open();
    expect(laterTab.text).toBe("# first");
    laterTab.enterCode("# later");
    firstTab.fireStorageEvent();
    expect(firstTab.draftMessage).toContain("Another tab changed this draft");
    expect((await firstTab.reload()).text).toBe("# first");
    expect((await staleTab.reload()).text).toBe("# stale");
    expect((await laterTab.reload()).text).toBe("# later");
  });

  test("keeps the draft of an embedded lab", async () => {
    const link = { code: "# starter", isEmbedded: true };
    expect(isStorageWarningShown((await LabTab.open(link)).enterCode("# typed"))).toBe(false);
    expect((await LabTab.open(link)).text).toBe("# typed");
  });

  test("that is blocked is reported before the first edit, and the draft stays in memory", async () => {
    vi.resetModules();
    onTestFinished(() => void vi.resetModules());
    vi.stubGlobal("localStorage", undefined);
    const tab = await LabTab.open({ code: "# starter", isEmbedded: true });
    expect([tab.text, isStorageWarningShown(tab)]).toEqual(["# starter", true]);
    expect(tab.enterCode("# typed").selectedDraftLabel).toMatch(/· # typed$/);
  });

  test("that is full is reported, and the code survives a download and a reload", async () => {
    const tab = (await LabTab.open()).enterCode("# stored");
    const storage = localStorage;
    const rejectWrite = () => {
      throw new DOMException("The quota has been exceeded.");
    };
    vi.stubGlobal("localStorage", {
      ...storage,
      getItem: (key: string) => storage.getItem(key),
      setItem: rejectWrite,
    });
    expect(isStorageWarningShown(tab.enterCode("# not stored"))).toBe(true);
    expect(await tab.downloadCodeById()).toEqual({ lab: "# not stored" });
    vi.unstubAllGlobals();
    vi.resetModules();
    expect((await tab.reload()).text).toBe("# not stored");
  });

  test("keeps an entry of a later format version unchanged", async () => {
    const [key, entry] = ["dmlexplainer-lab:draft:lab", '{"version":2,"cells":["# newer"]}'];
    localStorage.setItem(key, entry);
    expect(await (await LabTab.open()).enterCode("# typed").downloadCodeById()).toEqual({
      "lab.2": "# typed",
    });
    expect(localStorage.getItem(key)).toBe(entry);
  });
});

describe("progress", () => {
  const UNMET_CHALLENGE = '<ul><li data-challenge="regression"></li></ul>';
  const MET_CHALLENGE = '<ul><li data-challenge="regression" data-met="true"></li></ul>';

  async function runWithVerdict(tab: LabTab, checks: boolean[]): Promise<void> {
    tab.clickButton("Run").workers.at(-1)?.emitRunEvent({ type: "done" });
    await tab.setFragment("verdict", checks.map((isMet) => `<li data-met="${isMet}"></li>`).join(""));
    tab.root.dataset.state = "live";
    await waitForNextTask();
  }

  test("records a challenge that is met in the free lab, but not in a problem", async () => {
    const tab = await openProblem(7);
    await tab.setFragment("challenges", MET_CHALLENGE);
    expect((await tab.downloadWork()).challenges).toEqual([]);
    expect(tab.getElement(".challenges").hidden).toBe(true);
    await tab.selectDraft("lab").setFragment("challenges", MET_CHALLENGE);
    const reopenedTab = await LabTab.open();
    await reopenedTab.setFragment("challenges", UNMET_CHALLENGE);
    expect(reopenedTab.getElement("[data-challenge]").dataset.met).toBe("true");
  });

  test("keeps a pass across a reload, and only for the code that earned it", async () => {
    await runWithVerdict((await LabTab.open()).enterCode("# solved"), [true, true]);
    const tab = await LabTab.open();
    expect(tab.selectedDraftLabel).toContain("passed");
    expect(tab.enterCode("# solvedx").selectedDraftLabel).not.toContain("passed");
    expect(tab.enterCode("# solved").selectedDraftLabel).toContain("passed");
  });

  test("records no pass if one check fails", async () => {
    const tab = (await LabTab.open()).enterCode("# biased");
    await runWithVerdict(tab, [false, true]);
    expect((await tab.downloadWork()).drafts).toMatchObject([{ passed: false }]);
  });
});
