/** Builds the requests that ask the Python worker to preview or analyze an uploaded file. */

import type { FileRequest } from "../runtime/messages";
import type { FormValues } from "./form_values";

/** The bundle with the analysis and the CSV reader. Every file needs it. */
export const ANALYSIS_BUNDLE = "tables";
const WORKBOOK_BUNDLE = "workbooks";
/** An Excel workbook is a ZIP archive, which starts with these bytes. */
const ZIP_SIGNATURE = "PK";

function createFileRequest(functionName: string, file: ArrayBuffer, settings: FormValues): FileRequest {
  const isWorkbook = new TextDecoder().decode(file.slice(0, ZIP_SIGNATURE.length)) === ZIP_SIGNATURE;
  const bundles = isWorkbook ? [ANALYSIS_BUNDLE, WORKBOOK_BUNDLE] : [ANALYSIS_BUNDLE];
  return { type: "file", name: functionName, settings, file, bundles };
}

/** Requests a table's columns and first rows. Python detects the `sheet` and `header_row` that `location` lacks. */
export function createPreviewRequest(file: ArrayBuffer, location: FormValues): FileRequest {
  return createFileRequest("columns", file, location);
}

/** Requests the analysis. Its results report progress, and the last one is the report. */
export function createEstimateRequest(file: ArrayBuffer, fileName: string, values: FormValues): FileRequest {
  return createFileRequest("run", file, { ...values, file: fileName });
}
