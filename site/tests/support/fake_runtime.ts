/** Fakes of the network and of `Worker`, on fake timers, beneath the page's real runtime modules. */

import { onTestFinished, vi } from "vitest";
import type { PageMessage, RunEvent, WorkerMessage } from "../../src/runtime/messages";

export const RUNTIME_ASSETS = ["worker", "glue-0", "wasm-0", "wasm-1", "stdlib-0", "numpy-0", "app-0"];
const OTHER_ASSETS = ["vega", "tables", "workbooks", "samples", "report"];

/** Advances the fake clock, and runs every promise callback that is due. */
export const advanceSeconds = (seconds: number) => vi.advanceTimersByTimeAsync(1000 * seconds);
export const flushPromises = () => advanceSeconds(0);

export class FakeWorker {
  readonly receivedMessages: PageMessage[] = [];
  isTerminated = false;
  onmessage: ((event: { data: unknown }) => void) | null = null;
  onerror: ((event: { message?: string }) => void) | null = null;

  postMessage(message: PageMessage): void {
    this.receivedMessages.push(message);
  }

  terminate(): void {
    this.isTerminated = true;
  }

  getMessagesOfType<T extends PageMessage["type"]>(type: T) {
    return this.receivedMessages.filter((message) => message.type === type) as (PageMessage & { type: T })[];
  }

  emitMessage(message: WorkerMessage): void {
    this.onmessage?.({ data: message });
  }

  emitReady(importSeconds = 0.5): void {
    this.emitMessage({ type: "ready", importSeconds });
  }

  /** Emits `event` for the run at `runIndex` among those received, by default the latest. */
  emitRunEvent(event: RunEvent, runIndex = -1): void {
    const [{ channel, runId }] = this.getMessagesOfType("run").slice(runIndex);
    this.emitMessage({ channel, runId, ...event });
  }
}

/** One request for an asset's script. */
export interface ScriptRequest {
  name: string;
  url: string;
  respond(): void;
  fail(): void;
}

export class FakeNetwork {
  readonly requests: ScriptRequest[] = [];
  /** Requests for these assets get no response until the test calls `respond` or `fail`. */
  readonly stalledAssets = new Set<string>();
  /** Requests for these assets fail. */
  readonly missingAssets = new Set<string>();
  /** The value of each asset, where it is not "contents of NAME". */
  readonly assetValues = new Map<string, unknown>();

  getRequests(name: string): ScriptRequest[] {
    return this.requests.filter((request) => request.name === name);
  }

  handleScript(script: HTMLScriptElement): void {
    const url = script.getAttribute("src") as string;
    const name = url.split(/[/.]/)[1];
    const respond = () => {
      Reflect.get(window, "dmlAsset")(name, this.assetValues.get(name) ?? `contents of ${name}`);
      script.onload?.(new Event("load"));
    };
    const fail = () => script.onerror?.(new Event("error"));
    this.requests.push({ name, url, respond, fail });
    if (!this.stalledAssets.has(name)) Promise.resolve().then(this.missingAssets.has(name) ? fail : respond);
  }
}

/** Simulates a page load: modules that are imported afterwards have fresh state, and use the returned fakes. */
export function installFakeRuntime() {
  const network = new FakeNetwork();
  const workers: FakeWorker[] = [];
  vi.resetModules();
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const assetUrls = [...RUNTIME_ASSETS, ...OTHER_ASSETS].map((name) => [name, `assets/${name}.js`]);
  document.head.innerHTML = `<script type="application/json" id="dml-assets">${JSON.stringify(Object.fromEntries(assetUrls))}</script>`;
  vi.spyOn(document.head, "append").mockImplementation((script) =>
    network.handleScript(script as HTMLScriptElement),
  );
  vi.stubGlobal(
    "Worker",
    class extends FakeWorker {
      constructor() {
        super();
        workers.push(this);
      }
    },
  );
  return { network, workers };
}
