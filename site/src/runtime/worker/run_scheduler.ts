/**
 * Advances the worker's runs, newest first.
 *
 * Each batch is a task of its own, so that a message from the page can replace or cancel a run between batches.
 */

import type { RunAddress, RunEvent, RunMessage, RunRequest } from "../messages";
import type { PythonSession, RunGenerator } from "./startup";

/** What Python yields after a batch that has nothing to report. */
const EMPTY_EVENT_JSON = "{}";

interface Run extends RunAddress {
  request: RunRequest;
  /** Undefined until the first batch. */
  generator?: RunGenerator;
  isPaused?: boolean;
}

export interface SchedulerCallbacks {
  onMessage(message: RunMessage): void;
  /** Called before the first batch of each run. */
  onRunStart(): void;
  /** An exception has escaped from Python, which is now unusable. */
  onCrash(error: unknown): void;
}

export class RunScheduler {
  /** In order of arrival. */
  private readonly runsByChannel = new Map<string, Run>();
  private readonly installedBundles = new Set<string>();
  /** Queues a task without the minimum delay that browsers impose on nested timers. */
  private readonly taskQueue = new MessageChannel();
  private isBatchScheduled = false;
  private session?: PythonSession;
  private activeAddress?: RunAddress;

  constructor(private readonly callbacks: SchedulerCallbacks) {
    this.taskQueue.port1.onmessage = () => this.runNextBatch();
  }

  /** Call when Python has started. Runs that were added earlier wait until then. */
  attachSession(session: PythonSession): void {
    this.session = session;
    this.scheduleBatch();
  }

  /** Releases the runs that are waiting for the bundle `name`. */
  markBundleInstalled(name: string): void {
    this.installedBundles.add(name);
    this.scheduleBatch();
  }

  /** Adds a run, in place of any other on its channel. */
  addRun({ channel, runId }: RunAddress, request: RunRequest): void {
    this.removeRun(channel);
    this.runsByChannel.set(channel, { channel, runId, request });
    this.scheduleBatch();
  }

  removeRun(channel: string): void {
    this.runsByChannel.get(channel)?.generator?.destroy();
    this.runsByChannel.delete(channel);
  }

  /** Reports `event` for the run whose batch is in progress, or was the last to be. */
  emitEvent(event: RunEvent): void {
    if (this.activeAddress) this.callbacks.onMessage({ ...this.activeAddress, ...event });
  }

  private scheduleBatch(): void {
    if (this.isBatchScheduled || !this.session || !this.runsByChannel.size) return;
    this.isBatchScheduled = true;
    this.taskQueue.port2.postMessage(0);
  }

  private canAdvance({ isPaused, request }: Run): boolean {
    return !isPaused && (request.bundles ?? []).every((name) => this.installedBundles.has(name));
  }

  private runNextBatch(): void {
    this.isBatchScheduled = false;
    const newestRun = [...this.runsByChannel.values()].findLast((run) => this.canAdvance(run));
    if (!newestRun || !this.session) return;
    try {
      this.advanceRun(newestRun, this.session);
      this.scheduleBatch();
    } catch (error) {
      this.callbacks.onCrash(error);
    }
  }

  private advanceRun(run: Run, session: PythonSession): void {
    const { channel, runId, request } = run;
    const isFirstBatch = !run.generator;
    this.activeAddress = { channel, runId };
    run.generator ??= this.createGenerator(request, session);
    const { done, value: eventJson } = run.generator.next();
    if (done) {
      this.emitEvent({ type: "done" });
      this.removeRun(channel);
      return;
    }
    if (eventJson !== EMPTY_EVENT_JSON) this.emitEvent(JSON.parse(eventJson));
    if (isFirstBatch && request.pauseMs) this.pauseRun(run, request.pauseMs);
  }

  private createGenerator(request: RunRequest, session: PythonSession): RunGenerator {
    this.callbacks.onRunStart();
    const file = request.type === "file" ? request.file : undefined;
    return session.handle_request(JSON.stringify({ ...request, file: undefined }), file);
  }

  private pauseRun(run: Run, durationMs: number): void {
    run.isPaused = true;
    setTimeout(() => {
      run.isPaused = false;
      this.scheduleBatch();
    }, durationMs);
  }
}
