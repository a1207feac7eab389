/** Choosing a file again restores its roles, and no text from the file is stored. */

import { beforeEach, expect, test } from "vitest";
import { openUploadPage } from "../support/upload_page";
import { changeField } from "../support/user_input";

const COLUMNS = ["sales", "offer", "age", "zone", "plan"];
const ROLES = { outcome: "sales", treatment: "offer" };

beforeEach(() => sessionStorage.clear());

test("an edited file gets its roles back, and another table gets none", async () => {
  const page = await openUploadPage();
  const openTable = (columns: string[]) => page.openFile("edited.csv", { "": columns });
  const getNote = () => page.getElement(".restored-note").textContent;
  const defaultEntries = await openTable(COLUMNS);
  page.fillForm({ ...ROLES, by: "plan", missing: "-99", seed: "4" }, ["age", "zone"]);
  changeField(page.root, "[data-column=zone]", { value: "categories" });
  const expectedEntries = page.listFormEntries();
  expect(expectedEntries).toEqual(
    expect.arrayContaining(["outcome=sales", "controls=zone", "by=plan", "missing=-99", "categories=zone"]),
  );

  expect(await openTable(["note", ...COLUMNS])).toEqual(expectedEntries);
  expect(getNote()).toBe("Your last choices for this table are restored.");

  const renamedColumns = COLUMNS.with(0, "revenue");
  const entriesWithoutOutcome = expectedEntries.filter((entry) => entry !== "outcome=sales");
  expect(await openTable(renamedColumns)).toEqual(entriesWithoutOutcome);
  expect(getNote()).toMatch(/set these again: Outcome\.$/);
  expect(await openTable(COLUMNS)).toEqual(expectedEntries);
  expect(await openTable(renamedColumns)).toEqual(entriesWithoutOutcome);
  expect(getNote()).toMatch(/set these again: Outcome\.$/);

  expect(await openTable(COLUMNS.map((name) => `other_${name}`))).toEqual(defaultEntries);
  expect(getNote()).toBe("");
});

test("after a reload, a workbook gets its sheet and roles back, except a value that quotes a cell", async () => {
  const sheets = { First: ["first_sales", "first_offer"], Second: COLUMNS };
  let page = await openUploadPage();
  await page.openFile("book.xlsx", sheets);
  page.fillForm({ sheet: "Second" });
  await page.completeRequest();
  page.fillForm({ ...ROLES, estimand: "ate", treated: "1" }, ["age"]);
  const expectedEntries = page.listFormEntries().filter((entry) => entry !== "treated=1");
  expect(expectedEntries).toEqual(expect.arrayContaining(["sheet=Second", "estimand=ate", "controls=age"]));

  page = await openUploadPage();
  expect(await page.openFile("book.xlsx", sheets)).toEqual(expectedEntries);
  expect(page.getElement(".restored-note").textContent).toMatch(/set these again: Treated value\.$/);
  expect(page.getElement<HTMLDetailsElement>("details").open).toBe(true);
  expect(await page.openFile("book.xlsx", { ...sheets, Second: [...COLUMNS, "note"] })).toEqual(
    expectedEntries,
  );
});

test("storage gets no file name, sheet title, column name or cell value", async () => {
  const page = await openUploadPage();
  await page.openFile("canary.xlsx", {
    canary_first: ["a"],
    canary_second: ["canary_y", "canary_d", "canary_x"],
  });
  page.fillForm({ sheet: "canary_second" });
  await page.completeRequest();
  const cellValues = { treated: "canary_1", untreated: "canary_0", missing: "canary_na" };
  page.fillForm({ outcome: "canary_y", treatment: "canary_d", ...cellValues }, ["canary_x"]);
  const storedText = JSON.stringify([{ ...sessionStorage }, { ...localStorage }, history.state]);
  expect(storedText).toContain("columnIndices");
  expect(storedText).not.toContain("canary");
});
