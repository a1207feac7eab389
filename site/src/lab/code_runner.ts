/**
 * Runs the user's code in a sandboxed Python worker of its own.
 *
 * That code can post any message, so every field of a message is converted to its declared type before use.
 */

import { MISSING_FILE, RELOAD_ADVICE } from "../runtime/downloads";
import { summarizeCrash } from "../runtime/failure_reason";
import type { RunMessage, WorkerMessage } from "../runtime/messages";
import type { Values } from "../runtime/result";
import { createSandboxedWorker } from "../runtime/sandboxed_worker";
import type { spawnWorker, WorkerConnection } from "../runtime/worker_connection";

export interface CodeRunListener {
  /** The code has printed `text`. */
  onOutput(text: string): void;
  /** The code's estimates so far. They are unvalidated: the scene's Python checks them. */
  onEstimates(estimates: unknown): void;
  onDone(): void;
  /** @param line The line of the user's code that failed, counting from 1, or 0 if it is unknown. */
  onFailure(message: string, line: number): void;
}

/** The modules that the user's code may import, beyond those that the scenes need. */
const LIBRARY_BUNDLE = "library";
/** A longer traceback loses its beginning. */
const MAX_TRACEBACK_LENGTH = 6000;

export class CodeRunner {
  private worker?: WorkerConnection;
  private isWorkerReady = false;
  /** Whether code has run in `worker`, and so may have changed its state. */
  private isWorkerUsed = false;
  private runId = 0;
  /** Defined while a run is in progress. */
  private listener?: CodeRunListener;

  /**
   * @param slug The scene that evaluates the code.
   * @param spawn The page's `spawnWorker`. An import would give this bundle its own copy of the runtime download.
   */
  constructor(
    private readonly slug: string,
    private readonly spawn: typeof spawnWorker,
  ) {}

  isRunning(): boolean {
    return Boolean(this.listener);
  }

  /** Ensures that there is a worker in which no code has run. It stops any run in progress. */
  prepareFreshWorker(): void {
    if (this.isWorkerUsed) this.stop();
    this.worker ??= this.spawn((message) => this.handleMessage(message), createSandboxedWorker);
    this.worker.installBundle(LIBRARY_BUNDLE);
  }

  /** Runs `settings.code`. Call `prepareFreshWorker` first, unless the same code is run at other settings. */
  run(settings: Values, listener: CodeRunListener): void {
    if (!this.worker) this.prepareFreshWorker();
    this.isWorkerUsed = true;
    this.listener = listener;
    this.worker?.send({
      type: "run",
      channel: this.slug,
      runId: ++this.runId,
      request: { type: "code", name: this.slug, settings, bundles: [LIBRARY_BUNDLE] },
    });
  }

  /** Terminates the worker, which is the only way to interrupt an infinite loop. The listener is not called. */
  stop(): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.listener = undefined;
    this.isWorkerUsed = false;
    this.isWorkerReady = false;
  }

  private handleMessage(message: WorkerMessage): void {
    if (message.type === "ready") this.isWorkerReady = true;
    else if (message.type === "crash") this.handleCrash(summarizeCrash(String(message.reason)));
    else if (message.runId === this.runId && this.listener) this.handleRunMessage(message, this.listener);
  }

  private handleCrash(reason: string): void {
    const { listener, isWorkerReady } = this;
    this.stop();
    if (reason === MISSING_FILE)
      listener?.onFailure(`Python could not start (${reason}). ${RELOAD_ADVICE}`, 0);
    else if (isWorkerReady) listener?.onFailure(`Your code crashed Python (${reason}).`, 0);
    else listener?.onFailure(`Python could not start (${reason}).`, 0);
  }

  private handleRunMessage(message: RunMessage, listener: CodeRunListener): void {
    switch (message.type) {
      case "output":
        listener.onOutput(String(message.text));
        break;
      case "codeResult":
        listener.onEstimates(message.estimates);
        break;
      case "refusal":
      case "error": {
        const line = message.type === "refusal" ? Math.trunc(Number(message.line)) || 0 : 0;
        this.stop();
        listener.onFailure(String(message.message).slice(-MAX_TRACEBACK_LENGTH), line);
        break;
      }
      case "done":
        this.listener = undefined;
        listener.onDone();
    }
  }
}
