/** Holds the runtime's parts in the worker, so that start-up can await each one whether or not it has arrived. */

import type { Bytes } from "./archives";

interface DeferredPart {
  promise: Promise<Bytes>;
  resolve(bytes: Bytes): void;
}

export class RuntimeParts {
  private readonly partsByName = new Map<string, DeferredPart>();

  add(name: string, bytes: Bytes): void {
    this.getOrCreatePart(name).resolve(bytes);
  }

  waitForPart(name: string): Promise<Bytes> {
    return this.getOrCreatePart(name).promise;
  }

  /** Releases the parts' memory. */
  clear(): void {
    this.partsByName.clear();
  }

  private getOrCreatePart(name: string): DeferredPart {
    if (!this.partsByName.has(name)) {
      const part = {} as DeferredPart;
      part.promise = new Promise((resolve) => {
        part.resolve = resolve;
      });
      this.partsByName.set(name, part);
    }
    return this.partsByName.get(name) as DeferredPart;
  }
}
