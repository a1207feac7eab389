/** Running the user's code from the editor, against a fake worker. */

import { beforeEach, expect, test } from "vitest";
import { LabTab, MAX_CODE_LENGTH } from "../support/lab_tab";

const CODE = "x = 1\ny = 2";
const ESTIMATES = { estimate: [0.5] };

async function startRun() {
  const tab = (await LabTab.open()).enterCode(CODE).clickButton("Run");
  return { tab, worker: tab.workers[0] };
}

beforeEach(() => localStorage.clear());

test("the editor follows the generated code until it is edited", async () => {
  const tab = await LabTab.open();
  await tab.setFragment("starter", "# regenerated");
  expect(tab.text).toBe("# regenerated");
  await tab.enterCode("# mine").setFragment("starter", "# regenerated again");
  expect(tab.text).toBe("# mine");
  expect(tab.clickButton("Match switches").text).toBe("# regenerated again");
});

test("a link's code does not run by itself", async () => {
  const tab = (await LabTab.open({ code: CODE })).changeSettings("n=200");
  expect(tab.getText(".run-status")).toContain("has not been run here");
  expect(tab.workers).toEqual([]);
});

test("a run passes its estimates to the scene, and shows its output as text", async () => {
  const { tab, worker } = await startRun();
  worker.emitRunEvent({ type: "output", text: "<b>printed</b>" });
  worker.emitRunEvent({ type: "codeResult", estimates: ESTIMATES });
  worker.emitRunEvent({ type: "done" });
  expect(tab.getText(".output")).toBe("<b>printed</b>");
  expect(tab.setCodeOutput.mock.calls).toEqual([
    [undefined, true],
    [ESTIMATES, true],
    [ESTIMATES, false],
  ]);
});

test("new settings rerun the code in the same worker, and the replaced run is ignored", async () => {
  const { tab, worker } = await startRun();
  tab.changeSettings("n=200");
  worker.emitRunEvent({ type: "output", text: "stale" }, 0);
  expect(worker.getMessagesOfType("run")[1].request).toMatchObject({ settings: { n: "200", code: CODE } });
  expect(tab.getText(".output")).toBe("");
});

test("an edit marks the estimates as outdated, and replaces the used worker", async () => {
  const { tab, worker } = await startRun();
  worker.emitRunEvent({ type: "codeResult", estimates: ESTIMATES });
  worker.emitRunEvent({ type: "done" });
  expect(tab.enterCode("# edited").getText(".run-status")).toContain("before this edit");
  expect(tab.workers.map(({ isTerminated }) => isTerminated)).toEqual([true, false]);
});

test("Stop terminates the worker, and new settings do not restart the code", async () => {
  const { tab, worker } = await startRun();
  expect(tab.clickButton("Stop").getText(".run-status")).toBe("Stopped.");
  expect(worker.isTerminated).toBe(true);
  expect(tab.changeSettings("n=200").getText(".run-status")).toContain("Press Run");
});

test("a refusal shows its message as text, and highlights its line", async () => {
  const { tab, worker } = await startRun();
  worker.emitRunEvent({ type: "refusal", message: "KeyError: '<b>'", line: 2 });
  expect(tab.getText(".error-output")).toBe("KeyError: '<b>'");
  expect(tab.getText(".error-line")).toBe("y = 2");
  expect(tab.getText(".run-status")).toBe("Your code stopped: see line 2.");
});

test("a refusal with fields of the wrong types is still reported", async () => {
  const { tab, worker } = await startRun();
  worker.emitRunEvent({ type: "refusal", message: 7, line: "second" } as never);
  expect([tab.getText(".error-output"), tab.getText(".run-status")]).toEqual(["7", "Your code stopped."]);
});

test.each([
  [true, "Traceback\nAborted()", "Your code crashed Python (Aborted())."],
  [false, "SyntaxError", "Python could not start (SyntaxError)."],
  [false, "a file did not arrive", "reload the page"],
])("a crash (worker ready: %s) with reason %j is explained", async (isReady, reason, expectedMessage) => {
  const { tab, worker } = await startRun();
  if (isReady) worker.emitReady();
  worker.emitMessage({ type: "crash", reason });
  expect(tab.getText(".error-output")).toContain(expectedMessage);
  expect(tab.text).toBe(CODE);
});

test("code over the length limit is not run", async () => {
  const tab = (await LabTab.open()).enterCode("#".repeat(MAX_CODE_LENGTH + 1)).clickButton("Run");
  expect(tab.getText(".run-status")).toContain(`at most ${MAX_CODE_LENGTH} characters`);
  expect(tab.workers.flatMap((worker) => worker.getMessagesOfType("run"))).toEqual([]);
});
