/** JSON values in Web Storage. A value that the browser refuses to store stays in memory for this page. */

const PROBE_KEY = "dmlexplainer-probe";

export class JsonStore {
  /** The JSON of each value that the browser refused to store, by key. */
  private readonly unsavedValues = new Map<string, string>();
  private isWritable?: boolean;

  /** Every key is stored under `prefix`. */
  constructor(
    private readonly area: "localStorage" | "sessionStorage",
    private readonly prefix: string,
  ) {}

  /** Whether the browser accepts writes, and has stored every value written so far. */
  isPersistent(): boolean {
    this.isWritable ||= this.accessStorage((storage) => {
      storage.setItem(PROBE_KEY, "");
      storage.removeItem(PROBE_KEY);
      return true;
    });
    return Boolean(this.isWritable) && !this.unsavedValues.size;
  }

  listKeys(): string[] {
    const storedKeys = (this.accessStorage(Object.keys) ?? []).filter((key) => key.startsWith(this.prefix));
    return [
      ...new Set([...storedKeys.map((key) => key.slice(this.prefix.length)), ...this.unsavedValues.keys()]),
    ];
  }

  /** Returns undefined if `key` is absent or does not hold JSON. */
  read(key: string): unknown {
    const text =
      this.unsavedValues.get(key) ?? this.accessStorage((storage) => storage.getItem(this.prefix + key));
    try {
      return JSON.parse(text ?? "");
    } catch {
      return undefined;
    }
  }

  write(key: string, value: unknown): void {
    const text = JSON.stringify(value);
    this.unsavedValues.set(key, text);
    this.accessStorage((storage) => {
      storage.setItem(this.prefix + key, text);
      this.unsavedValues.delete(key);
    });
  }

  remove(key: string): void {
    this.unsavedValues.delete(key);
    this.accessStorage((storage) => storage.removeItem(this.prefix + key));
  }

  /** Returns undefined if storage throws, as it does in a sandboxed frame or over its quota. */
  private accessStorage<T>(operation: (storage: Storage) => T): T | undefined {
    try {
      return operation(window[this.area]);
    } catch {
      return undefined;
    }
  }
}
