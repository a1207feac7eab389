/** A compiled chart and the roles of its marks, as the builder serializes them. */

/** A label's preferred position: in a corner, along another mark's line, or else beside its anchor point. */
export interface LabelPlacement {
  /** "above", "below", "right", "left" or "on", relative to the anchor point or the line. */
  side?: string;
  /** The distance from the anchor point, in pixels. */
  gap?: number;
  /** A corner of the plot, such as "top left", or "legend" for an entry in the row above the plot. */
  corner?: string;
  /** The name of the line or rule mark that the label follows. */
  alongMark?: string;
  /** The preferred position on `alongMark`, from 0 at its start to 1 at its end. */
  lineFraction?: number;
  /** Whether the anchor point is in data units, and so may lie outside the x axis's domain. */
  inDataUnits?: boolean;
  /** The column with the x value at which to anchor the label if it moves to the opposite side. */
  oppositeEndColumn?: string;
  /** The name of the rule mark that draws a leader line from the anchor point to the label. */
  leaderMark?: string;
}

/** The behaviour that the page adds to a mark that Vega draws. */
export interface MarkRole {
  /** Present if the mark is a label that label_layout.ts positions. */
  placement?: LabelPlacement;
  /** Whether the mark is a label's leader line. */
  isLeader?: boolean;
  /** Whether dots outside the plot are hidden, and counted at its edge. */
  countsOverflow?: boolean;
  hasTooltip?: boolean;
  /** The source table. Pinning an item highlights the same row of this table in every panel. */
  table?: string;
  /** If present, pinning matches items by the value of this column, and not by row. */
  keyColumn?: string;
  /** The settings that dragging the mark changes. "$column" stands for the setting named in that column. */
  dragSettings?: string[];
  /** "x", "y" or "xy". */
  dragAxes?: string;
  /** Whether a press anywhere in the chart moves the mark there. */
  dragsFromAnywhere?: boolean;
  /** Whether the items are the knots of a curve that the reader draws with strokes. */
  isFreehand?: boolean;
  /** The position of a line's drag handle, from 0 at its start to 1 at its end. */
  handleFraction?: number;
}

/** Roles by the name of the Vega mark. */
export type MarkRoles = Record<string, MarkRole>;

export interface ChartSpec {
  /** A Vega specification without data, size, or the signals that ChartView supplies. */
  spec: { signals: { name: string }[] };
  /** The top-level properties to add to `spec` for the wide layout and for the narrow one. */
  sizes: object[];
  /** The names of the result's tables that it draws. */
  tables: string[];
  /** The names of the readouts that it uses, or null if it computes their names. */
  readouts: string[] | null;
  roles: MarkRoles;
}
