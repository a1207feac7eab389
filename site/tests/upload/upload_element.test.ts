/** The upload form's states, from choosing a file to its report. */

import { beforeEach, expect, test } from "vitest";
import type { Result } from "../../src/runtime/result";
import { advanceSeconds, flushPromises } from "../support/fake_runtime";
import { openUploadPage } from "../support/upload_page";
import { chooseFile, clickButton } from "../support/user_input";

const REPORT = {
  readouts: { estimate: { value: 0.5, text: "0.5" } },
  fragments: { report: "<p>The effect is 0.5.</p>" },
} as unknown as Result;
const SAMPLES = { "spend.csv": JSON.stringify({ "": ["revenue", "spend", "demand"] }) };

/** Returns a page that has sent its request for an estimate. */
async function startEstimate() {
  const page = await openUploadPage();
  await page.openFile("data.csv", { "": ["sales", "offer", "age"] });
  page.fillForm({ outcome: "sales", treatment: "offer", seed: "4" }, ["age"]);
  clickButton(page.root, "Estimate");
  await flushPromises();
  return page;
}

beforeEach(() => sessionStorage.clear());

test("Estimate sends the form's values, and the report stays until one changes", async () => {
  const page = await startEstimate();
  expect(page.getLatestRequest()).toMatchObject({
    bundles: ["tables"],
    settings: { file: "data.csv", outcome: "sales", treatment: ["offer"], controls: ["age"], seed: 4 },
  });
  await page.completeRequest(REPORT);
  expect([page.root.dataset.state, page.getElement(".report").textContent]).toEqual([
    "done",
    "The effect is 0.5.",
  ]);
  page.fillForm({ seed: "5" });
  expect([page.root.dataset.state, page.getElement(".report").textContent]).toEqual(["ready", ""]);
});

test("Cancel terminates the worker", async () => {
  const page = await startEstimate();
  const busyWorker = page.getWorker();
  clickButton(page.root, "Cancel");
  await flushPromises();
  expect(busyWorker.isTerminated).toBe(true);
  expect(page.getElement(".message").textContent).toBe("Cancelled.");
});

test("a refusal that names an option opens the options", async () => {
  const page = await startEstimate();
  const message = "Set Cluster (More options).";
  page.getWorker().emitRunEvent({ type: "refusal", message, line: 0 });
  expect([page.root.dataset.state, page.getElement(".message").textContent]).toEqual(["error", message]);
  expect(page.getElement<HTMLDetailsElement>("details").open).toBe(true);
});

test("a report that is cancelled while its charts load is not shown", async () => {
  const page = await startEstimate();
  page.network.stalledAssets.add("report");
  await page.completeRequest(REPORT);
  clickButton(page.root, "Cancel");
  page.network.getRequests("report")[0].respond();
  await flushPromises();
  expect([page.root.dataset.state, page.getElement(".report").textContent]).toEqual(["ready", ""]);
});

test("a file over 50 MB is refused without being read", async () => {
  const page = await openUploadPage();
  chooseFile(page.root, { name: "large.csv", size: 50_000_001 });
  expect(page.getElement(".message").textContent).toContain("The limit in the browser is 50 MB.");
});

test("links that would unload the page open a new tab", async () => {
  await openUploadPage();
  expect([...document.querySelectorAll("a")].map(({ target }) => target)).toEqual(["_blank", ""]);
});

test("a stalled bundle offers Retry, after which a sample's estimate completes", async () => {
  const page = await openUploadPage();
  page.network.assetValues.set("samples", SAMPLES);
  page.network.stalledAssets.add("tables");
  clickButton(page.root, "Weekly ad spend");
  await advanceSeconds(21);
  page.network.stalledAssets.clear();
  clickButton(page.root, "Retry");
  await page.completeRequest();
  expect(page.getWorker().getMessagesOfType("bundle")).toMatchObject([{ name: "tables" }]);
  await page.completeRequest(REPORT);
  expect([page.root.dataset.state, page.getElement(".stall").hidden]).toEqual(["done", true]);
});

test("a missing sample advises a reload", async () => {
  const page = await openUploadPage();
  page.network.missingAssets.add("samples");
  clickButton(page.root, "Weekly ad spend");
  await flushPromises();
  expect(page.root.dataset.state).toBe("error");
  expect(page.getElement(".message").textContent).toContain("reload");
});
