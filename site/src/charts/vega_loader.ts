/** Loads Vega into the page, and applies the patches that long-lived, interactive views need. */

import type * as Vega from "vega";
import { patchCleanThreshold } from "../patches/vega_clean_threshold";
import { patchHiddenMarks } from "../patches/vega_hidden_marks";
import { patchPathMerging } from "../patches/vega_path_merging";
import { patchRelayLeak } from "../patches/vega_relay_leak";
import { patchSvgDefs } from "../patches/vega_svg_defs";
import { loadAsset } from "../runtime/assets";

let isPatched = false;

export async function loadVega(): Promise<typeof Vega> {
  const vega = await loadAsset<typeof Vega>("vega");
  if (!isPatched) {
    isPatched = true;
    patchRelayLeak(vega);
    patchCleanThreshold(vega);
    patchSvgDefs(vega);
    patchPathMerging(vega);
    // A later renderer patch runs first, so a hidden mark is emptied before it could be merged.
    patchHiddenMarks(vega);
  }
  return vega;
}
