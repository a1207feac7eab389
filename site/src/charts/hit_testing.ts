/** Lists the parts of a chart that a reader can point at, and finds the one nearest to the pointer. */

import type * as Vega from "vega";
import { type Box, computeDistanceToBox, type Point } from "./geometry";
import {
  type Datum,
  DEFAULT_HANDLE_FRACTION,
  DRAG_LINE_INTERVAL_COUNT,
  getPlotBox,
  isVisible,
  listMarks,
  type Mark,
  type MarkItem,
  sampleDraggableLine,
} from "./scenegraph";
import type { MarkRole, MarkRoles } from "./types";

export interface HitTarget {
  position: Point;
  markName?: string;
  role: MarkRole;
  datum: Datum;
  /** Identifies the row in every panel, for pinning. The vertices of lines and areas have none. */
  pinKey?: string;
  /** Present for a bar, a rule or a text, which is hit anywhere inside its bounds. */
  box?: Box;
  /** Present if the specification defines the tooltip, as that of a plain Altair chart does. */
  tooltip?: unknown;
}

export interface DraggableItem {
  /** Where the drag handle goes. */
  handle: HitTarget;
  /** For a line, points along it at which a mouse can also start the drag. Empty for a dot. */
  lineTargets: HitTarget[];
}

/** Pixels added to a target's distance, so that a dot wins over a line through it or a bar beneath it. */
const LINE_DISTANCE_PENALTY = 2;
const BOX_DISTANCE_PENALTY = 5;

/** A dot plot draws each stack as one dashed rule, whose datum's `members` are the rows of its dots. */
function listStackedDots({ datum, x, y, y2 = y }: MarkItem): { position: Point; datum: Datum }[] {
  const members = [...(datum.members as Datum[])].sort((a, b) => Number(a.estimate) - Number(b.estimate));
  const intervalCount = Math.max(1, members.length - 1);
  return members.map((member, index) => ({
    position: [x, y + ((y2 - y) * index) / intervalCount],
    datum: member,
  }));
}

/** Returns the position and row of each target that one item provides. */
function locateItem(
  item: MarkItem,
  marktype: string,
  [originX, originY]: Point,
): Pick<HitTarget, "position" | "datum" | "box">[] {
  const { datum } = item;
  if (datum.members) return listStackedDots(item);
  if (["symbol", "line", "area"].includes(marktype))
    return [{ position: [originX + item.x, originY + item.y], datum }];
  const { x1, y1, x2, y2 } = item.bounds;
  const box = { x1: originX + x1, x2: originX + x2, y1: originY + y1, y2: originY + y2 };
  return [{ position: [originX + (x1 + x2) / 2, originY + (y1 + y2) / 2], datum, box }];
}

/** The format must match the expression that `dmlexplainer.charts.pinned` generates. */
function formatPinKey({ keyColumn, table }: MarkRole, datum: Datum, itemIndex: number): string {
  return keyColumn ? `${keyColumn} ${datum[keyColumn]}` : `${table} ${datum._row ?? itemIndex}`;
}

/** Returns a target for each visible item that has a tooltip. */
export function listTooltipTargets(view: Vega.View, roles: MarkRoles): HitTarget[] {
  const targets: HitTarget[] = [];
  for (const { mark, origin } of listMarks(view)) {
    const role = roles[mark.name ?? ""] ?? {};
    const canPin = mark.marktype !== "line" && mark.marktype !== "area";
    for (const [index, item] of mark.items.entries()) {
      if (!(role.hasTooltip || item.tooltip) || !isVisible(item)) continue;
      for (const location of locateItem(item, mark.marktype, origin)) {
        const pinKey = canPin ? formatPinKey(role, location.datum, index) : undefined;
        targets.push({ ...location, markName: mark.name, role, pinKey, tooltip: item.tooltip });
      }
    }
  }
  return targets;
}

/** Returns the line as one draggable item, or none if it is outside `plot`. */
function listDraggableLine(mark: Mark, role: MarkRole, plot: Box): DraggableItem[] {
  const lineTargets = sampleDraggableLine(mark, plot).map((position) => {
    const computeDistance = (item: MarkItem) => Math.abs(item.x - position[0]);
    const [nearestVertex] = [...mark.items].sort((a, b) => computeDistance(a) - computeDistance(b));
    return { position, markName: mark.name, role, datum: nearestVertex.datum };
  });
  const handleIndex = Math.round(DRAG_LINE_INTERVAL_COUNT * (role.handleFraction ?? DEFAULT_HANDLE_FRACTION));
  return lineTargets.length ? [{ handle: lineTargets[handleIndex], lineTargets }] : [];
}

/** Returns each visible dot and line whose role has `dragSettings`. */
export function listDraggableItems(view: Vega.View, roles: MarkRoles): DraggableItem[] {
  return listMarks(view).flatMap(({ mark }) => {
    const role = roles[mark.name ?? ""];
    const items = role?.dragSettings ? mark.items.filter(isVisible) : [];
    if (items.length && mark.marktype !== "symbol")
      return listDraggableLine({ ...mark, items }, role, getPlotBox(view));
    return items.map(
      ({ x, y, datum }): DraggableItem => ({
        handle: { position: [x, y], markName: mark.name, role, datum },
        lineTargets: [],
      }),
    );
  });
}

function computePenalizedDistance({ position, box, pinKey }: HitTarget, pointer: Point): number {
  if (box) return computeDistanceToBox(pointer, box) + BOX_DISTANCE_PENALTY;
  const distance = Math.hypot(position[0] - pointer[0], position[1] - pointer[1]);
  return pinKey ? distance : distance + LINE_DISTANCE_PENALTY;
}

/** Returns the target nearest to `pointer`, if any is less than `maxDistance` pixels from it. */
export function findNearestTarget(
  targets: HitTarget[],
  pointer: Point,
  maxDistance: number,
): HitTarget | undefined {
  let nearestTarget: HitTarget | undefined;
  let nearestDistance = maxDistance;
  for (const target of targets) {
    const distance = computePenalizedDistance(target, pointer);
    if (distance < nearestDistance) {
      nearestTarget = target;
      nearestDistance = distance;
    }
  }
  return nearestTarget;
}
