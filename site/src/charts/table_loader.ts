/**
 * Loads a result's tables into a Vega view's data sets.
 *
 * Where it can, it modifies the existing rows, so that Vega keeps their items and SVG elements. Measured
 * under Node on step 3 of slope-morph, a new result takes 24 ms this way and 36 ms with new rows.
 */

import type * as Vega from "vega";
import type { Table, Values } from "../runtime/result";

/** `_row` is the row's index, by which a pinned row is found in every panel that draws its table. */
type Row = Values & { _row: number };

/** Matches, in a specification's JSON, the features whose output goes stale when a row is modified. */
const CROSS_ROW_FEATURE_PATTERN =
  /"type":"(\w*aggregate|window|stack|collect|fold|flatten|lookup)"|"facet"|"domain":\{"(data|fields)"/;

function convertToRows(table: Table): Row[] {
  const rows = (Object.values(table)[0] ?? []).map((_, index): Row => ({ _row: index }));
  for (const [name, column] of Object.entries(table))
    for (let index = 0; index < rows.length; index++) rows[index][name] = column[index];
  return rows;
}

export class TableLoader {
  readonly #view: Vega.View;
  readonly #rowsByTable = new Map<string, Row[]>();
  /** The names of the tables whose rows have been modified at least once. */
  readonly #modifiedTables = new Set<string>();
  readonly #canModifyRows: boolean;

  /** @param spec The Vega specification from which `view` was parsed. */
  constructor(view: Vega.View, spec: object) {
    this.#view = view;
    this.#canModifyRows = !CROSS_ROW_FEATURE_PATTERN.test(JSON.stringify(spec));
  }

  /** Queues a change of the data set `name` for the view's next run. */
  loadTable(name: string, table: Table): void {
    const rows = this.#rowsByTable.get(name);
    if (this.#canModifyRows && rows?.length && rows.length === Object.values(table)[0]?.length) {
      this.#modifyRows(name, rows, table);
      return;
    }
    const newRows = convertToRows(table);
    this.#rowsByTable.set(name, newRows);
    this.#view.data(name, newRows);
  }

  #modifyRows(name: string, rows: Row[], table: Table): void {
    // The first update usually repeats the build's rows. Applying it in full anyway warms up the JIT
    // compiler, which cuts the reader's first change from 80 ms to 63 ms (slope-morph, under Node).
    const isFirstUpdate = !this.#modifiedTables.has(name);
    this.#modifiedTables.add(name);
    const changeset = this.#view.changeset();
    for (const [columnName, column] of Object.entries(table)) {
      if (isFirstUpdate || rows.some((row, index) => row[columnName] !== column[index]))
        changeset.modify(
          () => true,
          columnName,
          (row: Row) => column[row._row],
        );
    }
    this.#view.change(name, changeset);
  }
}
