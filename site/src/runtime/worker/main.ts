/** The entry point of a Python worker. It fetches nothing: the page sends it the runtime, and then requests. */

import { disableWasmGc } from "../../patches/wasm_gc";
import type { PageMessage, WorkerMessage } from "../messages";
import { decompressBase64, extractArchive } from "./archives";
import { RunScheduler } from "./run_scheduler";
import { RuntimeParts } from "./runtime_parts";
import { type PythonSession, startPython } from "./startup";
import { OutputLimiter, prepareForUserCode } from "./user_code";

/** Only a worker that runs the user's code receives this bundle. */
const USER_CODE_BUNDLE = "library";

const runtimeParts = new RuntimeParts();
const userOutput = new OutputLimiter((text) => scheduler.emitEvent({ type: "output", text }));
const scheduler: RunScheduler = new RunScheduler({
  onMessage: sendToPage,
  onRunStart: () => userOutput.reset(),
  onCrash: reportCrash,
});
let session: PythonSession | undefined;

const pyodideReady = startPython(runtimeParts, reportCrash).then((python) => {
  session = python.session;
  sendToPage({ type: "ready", importSeconds: python.importSeconds });
  scheduler.attachSession(session);
  return python.pyodide;
});
pyodideReady.catch(reportCrash);

function sendToPage(message: WorkerMessage): void {
  postMessage(message);
}

function reportCrash(error: unknown): void {
  const reason = error instanceof WebAssembly.CompileError ? "this browser is too old for it" : String(error);
  sendToPage({ type: "crash", reason });
}

function reportCorruptDownload(): void {
  reportCrash("a downloaded file is damaged");
}

async function installBundle(name: string, archives: string[]): Promise<void> {
  const pyodide = await pyodideReady;
  for (const archive of archives) extractArchive(pyodide, await decompressBase64(archive));
  pyodide.runPython("import sys; sys.path_importer_cache.clear()");
  if (name === USER_CODE_BUNDLE) prepareForUserCode(pyodide, userOutput);
  scheduler.markBundleInstalled(name);
}

self.onmessage = ({ data: message }: MessageEvent<PageMessage>) => {
  switch (message.type) {
    case "disableWasmGc":
      disableWasmGc();
      break;
    case "runtimePart": {
      const { name, chunks } = message;
      decompressBase64(chunks.join("")).then((bytes) => runtimeParts.add(name, bytes), reportCorruptDownload);
      break;
    }
    case "bundle":
      installBundle(message.name, message.archives).catch(reportCorruptDownload);
      break;
    case "draws":
      session?.merge_draws(message.draws);
      break;
    case "run":
      scheduler.addRun(message, message.request);
      break;
    case "cancel":
      scheduler.removeRun(message.channel);
  }
};
