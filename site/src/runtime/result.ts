/** The result of a simulation, as Python serializes it. */

export type Value = number | string | boolean | null;

/** Settings, view parameters or the cells of one row, by name. */
export type Values = Record<string, Value>;

/** Columns of equal length, by name. */
export type Table = Record<string, Value[]>;

/** Named scalars, each at full precision and as formatted text. */
export type Readouts = Record<string, { value: number; text: string }>;

export interface Result {
  /** A streamed result omits the tables that have not changed since the previous one. */
  tables: Record<string, Table>;
  readouts: Readouts;
  /** HTML by name. Python has escaped all text in it. */
  fragments: Record<string, string>;
  /** What was simulated, for the status line, such as "300 datasets". */
  note: string;
  /** The names of the tables that were truncated to the rows that the figure draws. */
  sampled: string[];
  /**
   * The settings that produced it. Absent from the result that the build computed for the initial
   * settings.
   */
  settings?: Values;
}
