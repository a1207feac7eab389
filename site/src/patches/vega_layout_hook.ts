/**
 * Lets our code adjust the scene graph between Vega's layout and its rendering. Vega has no public hook
 * there, and adjusting it afterwards would render every frame twice.
 */

import type * as Vega from "vega";
import type { MarkItem } from "../charts/scenegraph";

interface ViewInternals {
  /** Whether any item has changed since the last render. */
  _redraw: boolean;
  /** Tells the renderer that an item has changed. */
  dirty(item: MarkItem): void;
}

/**
 * Calls `adjustLayout` during the view's next run, unless that run changes no item. During a drag on step 3
 * of orthogonality, that condition skips two calls in three.
 */
export function runBeforeRender(view: Vega.View, adjustLayout: () => void): void {
  const adjustIfChanged = () => (view as unknown as ViewInternals)._redraw && adjustLayout();
  // With `enqueue` true, the callback waits for the end of the next dataflow pass, which precedes rendering.
  view.runAfter(adjustIfChanged, true);
}

/** Assigns `properties` to a scene graph item, and has it rendered again if any of them differs. */
export function updateItem(view: Vega.View, item: MarkItem, properties: Partial<MarkItem>): void {
  if (Object.entries(properties).every(([name, value]) => item[name as keyof MarkItem] === value)) return;
  Object.assign(item, properties);
  (view as unknown as ViewInternals).dirty(item);
}
