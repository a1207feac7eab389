/** Exports one table of a result as CSV (RFC 4180). The readouts count as a table too. */

import type { Readouts, Result, Table, Value } from "../runtime/result";
import type { SceneAsset } from "../scene/types";

/**
 * Returns the names of the exportable tables, most relevant first: those of each visible panel, then the
 * others, then "readouts". Within each group, longer tables come first.
 */
export function listTableNames(
  { panels }: SceneAsset,
  visiblePanels: string[],
  { tables }: Result,
): string[] {
  const countRows = (name: string) => Object.values(tables[name])[0]?.length ?? 0;
  const sortByRowCount = (names: string[]) => [...names].sort((a, b) => countRows(b) - countRows(a));
  const drawnNames = visiblePanels.flatMap((panel) => sortByRowCount(panels[panel].chartSpec?.tables ?? []));
  return [...new Set([...drawnNames, ...sortByRowCount(Object.keys(tables)), "readouts"])];
}

function tabulateReadouts(readouts: Readouts): Table {
  return {
    name: Object.keys(readouts),
    value: Object.values(readouts).map(({ value }) => value),
    shown_as: Object.values(readouts).map(({ text }) => text),
  };
}

function formatCell(value: Value): string {
  if (typeof value !== "string") return String(value ?? "");
  // The apostrophe stops a spreadsheet from evaluating text that starts like a formula.
  const text = /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param tableName One of the names from `listTableNames`. */
export function formatCsv({ tables, readouts }: Result, tableName: string): string {
  const table = tables[tableName] ?? tabulateReadouts(readouts);
  const columns = Object.values(table);
  const rows = (columns[0] ?? []).map((_, index) => columns.map((column) => column[index]));
  return [Object.keys(table), ...rows].map((row) => `${row.map(formatCell).join(",")}\r\n`).join("");
}
