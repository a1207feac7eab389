/**
 * Stores the roles chosen for a table's columns, so that choosing its file again restores them.
 *
 * A browser writes sessionStorage to disk. So it gets no text from the file: only a checksum of the header, column
 * indices and options that cannot quote a cell. Names and the other options stay in memory.
 *
 * A `preview` is Python's description of a table: its column names and its file's sheets.
 */

import { computeChecksum } from "../page/checksum";
import { JsonStore } from "../page/json_store";
import type { Result } from "../runtime/result";
import { type FieldGroups, type FormValues, getColumnNames, toStringList } from "./form_values";

export interface RestoredRoles {
  values: FormValues;
  /** The fields that had a value which could not be restored. */
  lostFields: string[];
}

interface RecentRoles extends RestoredRoles {
  fileName: string;
  headerKey: string;
  /** The columns that each field names. */
  columnsByField: [string, string[]][];
}

interface StoredRoles {
  columnIndices: Record<string, number[]>;
  options: FormValues;
  lostFields: string[];
}

interface StoredLocation {
  sheetIndex: number;
  headerRow: FormValues[string];
}

const store = new JsonStore("sessionStorage", "dmlexplainer-roles-1:");
/** The roles chosen since this page loaded, the latest first. */
let recentRoles: RecentRoles[] = [];

const getSheetTitles = (preview: Result) => preview.tables.sheets.title.map(String);
const computeHeaderKey = (preview: Result) => computeChecksum(JSON.stringify(getColumnNames(preview)));
const computeLocationKey = (preview: Result) =>
  `${computeHeaderKey(preview)}:${computeChecksum(JSON.stringify(getSheetTitles(preview)))}`;

/** Stores the `sheet` and `header_row` of `location`, for the file whose detected table is `defaultPreview`. */
export function saveLocation(defaultPreview: Result, location: FormValues): void {
  const sheetIndex = getSheetTitles(defaultPreview).indexOf(String(location.sheet));
  const stored: StoredLocation = { sheetIndex, headerRow: location.header_row };
  store.write(computeLocationKey(defaultPreview), stored);
}

/** Returns the sheet and header row last chosen for this file, if the user ever changed them. */
export function findLocation(defaultPreview: Result): FormValues | undefined {
  const stored = store.read(computeLocationKey(defaultPreview)) as StoredLocation | undefined;
  if (stored)
    return { sheet: getSheetTitles(defaultPreview)[stored.sheetIndex], header_row: stored.headerRow };
}

/**
 * Stores the form's `values` for a table, unless they name no column.
 *
 * @param fields Says which fields name columns, and which may be written to storage.
 * @param lostFields The fields that were not restored. They are reported until the user edits or submits the form.
 */
export function saveRoles(
  fileName: string,
  preview: Result,
  values: FormValues,
  fields: FieldGroups,
  lostFields: string[],
): void {
  const columnsByField = fields.columnFields.map((field): [string, string[]] => [
    field,
    toStringList(values[field]),
  ]);
  if (columnsByField.every(([, columns]) => !columns.length)) return;
  const columnNames = getColumnNames(preview);
  const headerKey = computeHeaderKey(preview);
  const otherRoles = recentRoles.filter(
    (entry) => entry.fileName !== fileName || entry.headerKey !== headerKey,
  );
  recentRoles = [{ fileName, headerKey, columnsByField, values, lostFields }, ...otherRoles];
  const getIndices = (field: string) => toStringList(values[field]).map((name) => columnNames.indexOf(name));
  const stored: StoredRoles = {
    columnIndices: Object.fromEntries(fields.columnFields.map((field) => [field, getIndices(field)])),
    options: Object.fromEntries(fields.fixedFields.map((field) => [field, values[field]])),
    lostFields: [...lostFields, ...fields.textFields.filter((field) => values[field])],
  };
  store.write(headerKey, stored);
}

/**
 * Returns the roles last chosen for the same table: one with the same header, or an edit of a file that this
 * page has read, which has the same name and over half of the columns that were in use.
 */
export function findRoles(fileName: string, preview: Result): RestoredRoles | undefined {
  return findRecentRoles(fileName, preview) ?? readStoredRoles(preview);
}

function findRecentRoles(fileName: string, preview: Result): RestoredRoles | undefined {
  const columnNames = getColumnNames(preview);
  const headerKey = computeHeaderKey(preview);
  const hasColumn = (name: string) => columnNames.includes(name);
  const hasSameHeader = (entry: RecentRoles) => entry.headerKey === headerKey;
  const hasMostUsedColumns = (entry: RecentRoles) => {
    const usedColumns = entry.columnsByField.flatMap(([, columns]) => columns);
    return usedColumns.filter(hasColumn).length > usedColumns.length / 2;
  };
  const sameFileRoles = recentRoles.filter((entry) => entry.fileName === fileName);
  const match =
    sameFileRoles.find(hasSameHeader) ??
    sameFileRoles.find(hasMostUsedColumns) ??
    recentRoles.find(hasSameHeader);
  if (!match) return undefined;
  const fieldsWithMissingColumns = match.columnsByField
    .filter(([, columns]) => !columns.every(hasColumn))
    .map(([field]) => field);
  return { values: match.values, lostFields: [...match.lostFields, ...fieldsWithMissingColumns] };
}

function readStoredRoles(preview: Result): RestoredRoles | undefined {
  const stored = store.read(computeHeaderKey(preview)) as StoredRoles | undefined;
  if (!stored) return undefined;
  const columnNames = getColumnNames(preview);
  const values = { ...stored.options };
  for (const [field, indices] of Object.entries(stored.columnIndices))
    values[field] = indices.map((index) => columnNames[index]);
  return { values, lostFields: stored.lostFields };
}
