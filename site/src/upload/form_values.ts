/** The values of the upload form, which are the keyword arguments of the Python function that runs the analysis. */

import type { Result } from "../runtime/result";

/** Each field's value, by the field's name. A field that is left blank is absent. */
export type FormValues = Record<string, string | number | string[] | undefined>;

/** The fields that list the columns to read as one type, in place of the detected type. */
export const COLUMN_TYPE_FIELDS = ["categories", "amounts", "dates"];

/** The names of the form's fields, by what their values can reveal of the file. */
export interface FieldGroups {
  /** Their values are column names. */
  columnFields: string[];
  /** Their values are numbers or come from a fixed list. */
  fixedFields: string[];
  /** Their values are free text, which may quote a cell. */
  textFields: string[];
}

/** Returns the column names in `preview`, which is Python's description of a table's header and first rows. */
export const getColumnNames = (preview: Result) => preview.tables.columns.name.map(String);

/** Converts a field's value to a list, which is empty if the field is absent. */
export const toStringList = (value: FormValues[string]) =>
  value === undefined ? [] : [value].flat().map(String);
