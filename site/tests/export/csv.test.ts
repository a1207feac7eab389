// @vitest-environment node

import { expect, test } from "vitest";
import { formatCsv, listTableNames } from "../../src/export/csv";
import type { Table } from "../../src/runtime/result";
import type { SceneAsset } from "../../src/scene/types";
import { createResult } from "../support/scene_config";
import { createSampler } from "../support/seeded_values";

const formatTable = (table: Table) => formatCsv(createResult({}, { tables: { table } }), "table");

/** An independent RFC 4180 reader, which returns every cell in order. */
function parseCells(csv: string): string[] {
  const matches = csv.matchAll(/(?:"((?:[^"]|"")*)"|([^",\r\n]*))(?:,|\r\n)/gy);
  return [...matches].map(([, quoted, bare]) => bare ?? quoted.replaceAll('""', '"'));
}

test("formatCsv writes a header and one CRLF line per row", () => {
  expect(formatTable({ x: [-1.5, null], flag: [true, false] })).toBe("x,flag\r\n-1.5,true\r\n,false\r\n");
});

test("formatCsv writes the readouts with their full precision and their text", () => {
  expect(formatCsv(createResult({ theta: 0.125 }), "readouts")).toBe(
    "name,value,shown_as\r\nslope,1.125,1.13\r\n",
  );
});

test.each(["=1+1", "+1", "-1", "@a", "\t1"])("formatCsv stops a spreadsheet from evaluating %j", (text) => {
  expect(formatTable({ x: [text] })).toBe(`x\r\n'${text}\r\n`);
});

test("formatCsv preserves random text with quotes, commas and line breaks", () => {
  const { drawChoice } = createSampler(7);
  const drawText = () => `a${Array.from({ length: 4 }, () => drawChoice([...'",\r\n θb'])).join("")}`;
  const rows = Array.from({ length: 100 }, () => [drawText(), drawText()]);
  const csv = formatTable({ left: rows.map(([left]) => left), right: rows.map(([, right]) => right) });
  expect(parseCells(csv)).toEqual(["left", "right", ...rows.flat()]);
});

test("listTableNames orders the visible panels' tables, then the others, by length", () => {
  const asset = {
    panels: { chart: { chartSpec: { tables: ["one", "two"] } }, tiles: {} },
  } as unknown as SceneAsset;
  const tables = { one: { x: [1] }, empty: {}, two: { x: [1, 2] }, three: { x: [1, 2, 3] } };
  const names = listTableNames(asset, ["tiles", "chart"], createResult({}, { tables }));
  expect(names).toEqual(["two", "one", "three", "empty", "readouts"]);
});
