/** Loads the lab's code editor, and connects it to its scene's state and to the browser's history. */

import type { DraftOrigin } from "../lab/draft_controller";
import type { LabEditor, LabHost } from "../lab/lab_editor";
import { readHistoryState, writeHistoryState } from "../page/history";
import { parseLinkQuery } from "../page/links";
import { loadAsset } from "../runtime/assets";
import { spawnWorker } from "../runtime/worker_connection";
import { parseState, serializeState } from "./link_query";
import type { SceneContext } from "./scene_context";
import { getSettings, getValues } from "./state";

function createLabHost(scene: SceneContext): LabHost {
  const { root, slug, config, runController } = scene;
  const getCode = () => String(getValues(config, scene.state).code);
  const parseValues = (query: string) => parseState(config, new URLSearchParams(query)).state.base;
  return {
    root,
    slug,
    runController,
    spawnWorker,
    maxCodeLength: config.controls.code.max ?? 0,
    getSettings: () => getSettings(config, scene.state),
    getCode,
    setCode: (code) => scene.changeValues({ code }),
    getSettingsQuery: () => {
      const query = serializeState(config, scene.state);
      query.delete("code");
      return String(query);
    },
    setSettingsQuery: (query, baseQuery) => {
      const changes = { ...config.settings, ...parseValues(query), code: getCode() };
      scene.setState({ ...scene.state, base: parseValues(baseQuery), changes });
    },
    rememberDraft: (history) => writeHistoryState("draft", { history }),
  };
}

/** Following a link that differs only in its code does not load the page again, nor do Back and Forward. */
function openDraftFromHistory({ drafts }: LabEditor, { state }: PopStateEvent): void {
  const visitedDraft = (state?.draft as DraftOrigin | undefined)?.history;
  const query = parseLinkQuery();
  const code = query.get("code");
  if (visitedDraft) drafts.openVisited(visitedDraft);
  else if (code !== null) drafts.openLink(code, query.get("problem"));
}

/** @param problem The `problem` parameter of the link that opened the page. */
export async function loadLabEditor(scene: SceneContext, problem: string | null): Promise<LabEditor> {
  // Save the parameter now, because the URL may be rewritten without it before the editor has loaded.
  const origin = readHistoryState<DraftOrigin>("draft") ?? { problem };
  writeHistoryState("draft", origin);
  const Editor = await loadAsset<typeof LabEditor>("lab");
  const editor = new Editor(createLabHost(scene), origin);
  addEventListener("popstate", (event) => openDraftFromHistory(editor, event));
  return editor;
}
