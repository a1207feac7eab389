/**
 * The client of the page's main Python worker, which all scenes and the upload form share.
 *
 * Each caller names a channel. A channel has at most one run, and a new run replaces it.
 */

import { MISSING_FILE, RELOAD_ADVICE } from "./downloads";
import { summarizeCrash, truncateReason } from "./failure_reason";
import type { RunMessage, RunRequest, WorkerMessage } from "./messages";
import type { Result } from "./result";
import { addProgressListener, discardRuntime, getDownloadProgress } from "./runtime_download";
import { cancelSharedStudies, shareStudy } from "./second_worker";
import { Watchdog } from "./watchdog";
import { spawnWorker, type WorkerConnection } from "./worker_connection";

/** Receives a run's events. Unless the run is replaced or cancelled, it ends with one of the last three. */
export interface RunListener {
  /** The run is waiting for Python to download or start. `message` describes the progress to the user. */
  onLoading?(message: string): void;
  onStart(): void;
  /** For a scene, this also gets the results of the replaced run, so that a figure follows a moving slider. */
  onResult(result: Result): void;
  onDone(): void;
  /** Python rejected the input. `message` is worded for the user. */
  onRefusal(message: string): void;
  /** Python raised an unexpected exception, crashed or could not start. See `describeFailure`. */
  onFailure(reason: string): void;
}

interface Run {
  runId: number;
  request: RunRequest;
  listener: RunListener;
}

/** How long the worker may be silent before it is presumed dead, by what it is doing. */
const TIMEOUT_SECONDS = { startup: 120, scene: 12, file: 600 };
/** If Python's imports take longer than this, the timeouts of runs grow in proportion. */
const TYPICAL_IMPORT_SECONDS = 1;

const runsByChannel = new Map<string, Run>();
const idleCallbacks: (() => void)[] = [];
const watchdog = new Watchdog(() => handleCrash("it stopped answering"));
let worker: WorkerConnection | undefined;
let isWorkerReady = false;
let lastRunId = 0;
let timeoutMultiplier = 1;

addProgressListener(() => {
  for (const { listener } of runsByChannel.values()) listener.onLoading?.(describeLoadingProgress());
});

/** Returns the sentence that tells the user of a failure. `reason` is what `onFailure` received. */
export function describeFailure(reason: string): string {
  const advice = reason === MISSING_FILE ? ` ${RELOAD_ADVICE}` : "";
  return `Python could not run (${reason}).${advice}`;
}

/** Whether Python has started, so that a run would begin at once. */
export const isReady = () => isWorkerReady;

/** Resolves when no download of the runtime is in progress. It does not start one. */
export async function waitForRuntimeDownload(): Promise<void> {
  await worker?.runtimeDelivered;
}

/** Resolves when Python has started and has no run. It does not start Python. */
export function waitUntilIdle(): Promise<void> {
  return new Promise((resolve) => (isIdle() ? resolve() : idleCallbacks.push(resolve)));
}

/**
 * Starts the worker if there is none. Resolves when the runtime's download has ended, even in failure.
 *
 * @param bundles The optional code bundles to install ahead of the runs that will need them.
 */
export function startWorker(bundles: string[] = []): Promise<void> {
  if (!worker) {
    worker = spawnWorker(handleMessage);
    for (const [channel, { runId, request }] of runsByChannel)
      worker.send({ type: "run", channel, runId, request });
    worker.runtimeDelivered.then(resetWatchdog);
  }
  const requiredBundles = [...runsByChannel.values()].flatMap(({ request }) => request.bundles ?? []);
  for (const name of [...bundles, ...requiredBundles]) worker.installBundle(name);
  return worker.runtimeDelivered;
}

/** Runs `request` in place of the run on `channel`, and starts the worker if necessary. */
export function startRun(channel: string, request: RunRequest, listener: RunListener): void {
  const runId = ++lastRunId;
  cancelSharedStudies(channel);
  runsByChannel.set(channel, { runId, request, listener });
  worker?.send({ type: "run", channel, runId, request });
  if (isWorkerReady) listener.onStart();
  else listener.onLoading?.(describeLoadingProgress());
  startWorker().then(() => {
    // A new run must not extend the deadline of a worker that is already silent.
    if (!watchdog.isRunning()) resetWatchdog();
  });
}

/** Cancels the run on `channel` after its current batch. Returns whether there was a run. */
export function cancelRun(channel: string): boolean {
  if (!runsByChannel.delete(channel)) return false;
  cancelSharedStudies(channel);
  worker?.send({ type: "cancel", channel });
  resetWatchdog();
  return true;
}

/** Cancels at once a run whose batches may take minutes, by restarting the worker. Other runs start again. */
export function abortRun(channel: string): void {
  if (!cancelRun(channel) || !isWorkerReady) return;
  terminateWorker();
  startWorker();
}

const isIdle = () => isWorkerReady && !runsByChannel.size;

function describeLoadingProgress(): string {
  const fraction = getDownloadProgress();
  return fraction < 1
    ? `Downloading Python, once: ${Math.round(100 * fraction)}%…`
    : "Starting Python in your browser…";
}

function handleMessage(message: WorkerMessage): void {
  if (message.type === "crash") {
    handleCrash(message.reason);
    return;
  }
  if (message.type === "ready") handleReady(message.importSeconds);
  else handleRunMessage(message);
  if (isIdle()) for (const resolve of idleCallbacks.splice(0)) resolve();
  resetWatchdog();
}

function handleReady(importSeconds: number): void {
  isWorkerReady = true;
  timeoutMultiplier = Math.max(1, importSeconds / TYPICAL_IMPORT_SECONDS);
  for (const { listener } of runsByChannel.values()) listener.onStart();
}

function handleRunMessage(message: RunMessage): void {
  const { channel } = message;
  const run = runsByChannel.get(channel);
  if (!run) return;
  const { listener } = run;
  if (message.runId !== run.runId) {
    if (message.type === "result" && run.request.type === "scene") listener.onResult(message.result);
    return;
  }
  switch (message.type) {
    case "result":
      for (const offer of message.studies ?? [])
        shareStudy(channel, offer, (draws) => worker?.send({ type: "draws", draws }));
      listener.onResult(message.result);
      break;
    case "refusal":
      removeRun(channel);
      listener.onRefusal(message.message);
      break;
    case "error":
      removeRun(channel);
      listener.onFailure(truncateReason(message.message));
      break;
    case "done":
      removeRun(channel);
      listener.onDone();
  }
}

/** Terminates the worker and fails every run. The next run starts a new worker. */
function handleCrash(errorText: string): void {
  if (!isWorkerReady) discardRuntime(); // a corrupt download may be the cause
  terminateWorker();
  const failedRuns = [...runsByChannel];
  runsByChannel.clear();
  for (const [channel, { listener }] of failedRuns) {
    cancelSharedStudies(channel);
    listener.onFailure(summarizeCrash(errorText));
  }
}

function removeRun(channel: string): void {
  runsByChannel.delete(channel);
  cancelSharedStudies(channel);
}

function terminateWorker(): void {
  worker?.terminate();
  worker = undefined;
  isWorkerReady = false;
  watchdog.stop();
}

function getTimeoutSeconds(): number {
  if (!isWorkerReady) return TIMEOUT_SECONDS.startup;
  const hasFileRun = [...runsByChannel.values()].some(({ request }) => request.type === "file");
  return timeoutMultiplier * (hasFileRun ? TIMEOUT_SECONDS.file : TIMEOUT_SECONDS.scene);
}

/** Restarts the watchdog if the worker has a run to answer, and otherwise stops it. */
function resetWatchdog(): void {
  if (worker && runsByChannel.size) watchdog.restart(getTimeoutSeconds());
  else watchdog.stop();
}
