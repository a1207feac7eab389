/** The history entry's state and URL, and the encoding of links. */

import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { buildLinkUrl, parseLinkQuery } from "../../src/page/links";

const importHistory = () => import("../../src/page/history");

beforeEach(() => {
  vi.resetModules();
  vi.useFakeTimers();
  history.replaceState({}, "", "/lab.html?old=1");
});
afterEach(() => vi.useRealTimers());

test("a link carries its code in the fragment, and parses back to its parameters", () => {
  const parameters = new URLSearchParams({ n: "200", code: "# a & b" });
  const url = buildLinkUrl("http://localhost/lab.html#code=older", parameters);
  expect(url.href).toBe("http://localhost/lab.html?n=200#code=%23+a+%26+b");
  expect(String(parseLinkQuery(url.href))).toBe(String(parameters));
});

test("parseLinkQuery ignores an anchor", () => {
  expect(String(parseLinkQuery("http://localhost/?n=1#scene-slope"))).toBe("n=1");
});

test("writeHistoryState makes one write for a burst of changes", async () => {
  const { writeHistoryState, readHistoryState } = await importHistory();
  const replaceState = vi.spyOn(history, "replaceState");
  for (const n of ["1", "2", "3"]) writeHistoryState("scene", n, new URLSearchParams({ n }));
  expect(readHistoryState("scene")).toBe("3");
  vi.runAllTimers();
  expect(replaceState).toHaveBeenCalledOnce();
  expect([history.state, location.search]).toEqual([{ scene: "3" }, "?n=3"]);
});

test("unloading writes the pending state, but not the URL", async () => {
  const { writeHistoryState } = await importHistory();
  writeHistoryState("scene", 1, new URLSearchParams("n=1"));
  dispatchEvent(new Event("beforeunload"));
  expect([history.state, location.search]).toEqual([{ scene: 1 }, "?old=1"]);
});

test("deleteLegacyUploads removes the stored file and its preview, and nothing else", async () => {
  const deleteDatabase = vi.fn();
  vi.stubGlobal("indexedDB", { deleteDatabase });
  history.replaceState({ upload: { work: "cells" }, jumped: true }, "");
  (await import("../../src/page/legacy_storage")).deleteLegacyUploads();
  expect(history.state).toEqual({ jumped: true });
  expect(deleteDatabase).toHaveBeenCalledExactlyOnceWith("dmlexplainer");
});
