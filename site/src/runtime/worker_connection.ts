/** Creates a Python worker, and sends it the runtime and the optional code bundles, since it fetches nothing. */

import { getPythonBlockReason, hasWasmGcBug } from "../page/device";
import { loadAsset } from "./assets";
import type { PageMessage, WorkerMessage } from "./messages";
import { downloadRuntime, type RuntimeFiles } from "./runtime_download";

/** If a content security policy refuses the worker, the violation event follows the error within this time. */
const POLICY_VIOLATION_DELAY_MS = 100;

export interface WorkerConnection {
  /** Sends `message` as soon as the worker exists. Messages keep their order. */
  send(message: PageMessage): void;
  /** Downloads the bundle `name` and sends it to the worker, unless that has been done. */
  installBundle(name: string): void;
  /** Terminates the worker. No message is delivered afterwards. */
  terminate(): void;
  /** Resolves when the whole runtime has been sent to the worker, or its download has failed. */
  runtimeDelivered: Promise<void>;
}

/** The part of `Worker` that a connection uses, which a sandboxed worker's message port also provides. */
export interface WorkerPort {
  postMessage(message: PageMessage): void;
  terminate(): void;
  onmessage: ((event: MessageEvent) => void) | null;
  onerror?: ((event: ErrorEvent) => void) | null;
}

const createPageWorker = (url: string): WorkerPort => new Worker(url, { type: "module" });

/**
 * Downloads the runtime if necessary, and starts a worker with it.
 *
 * @param onMessage Receives the worker's messages, and a `crash` message if a download or the worker fails.
 * @param createWorker Creates a module worker from the URL of its script.
 */
export function spawnWorker(
  onMessage: (message: WorkerMessage) => void,
  createWorker = createPageWorker,
): WorkerConnection {
  const blockReason = getPythonBlockReason();
  const { workerSource, parts }: RuntimeFiles = blockReason
    ? { workerSource: Promise.reject(new Error(blockReason)), parts: new Map() }
    : downloadRuntime();
  const requestedBundles = new Set<string>();
  let isTerminated = false;

  function deliverMessage(message: WorkerMessage): void {
    if (!isTerminated) onMessage(message);
  }

  function reportCrash(reason: string): void {
    setTimeout(
      () => deliverMessage({ type: "crash", reason: getPythonBlockReason() ?? reason }),
      POLICY_VIOLATION_DELAY_MS,
    );
  }

  const workerCreated = workerSource.then((source) => {
    // Chromium refuses a blob: module worker on a page opened from disk or in a sandbox, but not a data: one.
    const worker = createWorker(`data:text/javascript,${encodeURIComponent(source)}`);
    worker.onmessage = ({ data }) => deliverMessage(data ?? {});
    worker.onerror = ({ message }) => reportCrash(message ?? "the worker was refused");
    if (hasWasmGcBug()) worker.postMessage({ type: "disableWasmGc" });
    return worker;
  });

  /** Does nothing if the worker could not be created, which `deliverRuntime` reports. */
  const callWithWorker = (action: (worker: WorkerPort) => void) => workerCreated.then(action, () => {});
  const send = (message: PageMessage) => callWithWorker((worker) => worker.postMessage(message));

  async function deliverRuntime(): Promise<void> {
    const partsSent = [...parts].map(async ([name, chunks]) =>
      send({ type: "runtimePart", name, chunks: await Promise.all(chunks) }),
    );
    try {
      await Promise.all([workerCreated, ...partsSent]);
    } catch (error) {
      // A retry downloads every file again, so it must not start while any is still in progress.
      await Promise.allSettled([workerSource, ...[...parts.values()].flat()]);
      reportCrash((error as Error).message);
    }
  }

  function installBundle(name: string): void {
    if (blockReason || requestedBundles.has(name)) return;
    requestedBundles.add(name);
    loadAsset<string[]>(name).then(
      (archives) => send({ type: "bundle", name, archives }),
      (error) => reportCrash(error.message),
    );
  }

  function terminate(): void {
    isTerminated = true;
    callWithWorker((worker) => worker.terminate());
  }

  return { send, installBundle, terminate, runtimeDelivered: deliverRuntime() };
}
