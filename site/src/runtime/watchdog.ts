/** Detects a dead worker by its silence, because a worker that the browser kills fires no event. */

const TICK_MS = 1000;

/**
 * A timeout that counts one-second ticks while the page is visible, and not elapsed time: a phone suspends the
 * worker of a hidden tab, and so does a computer that sleeps.
 */
export class Watchdog {
  private intervalId?: number;

  constructor(private readonly onTimeout: () => void) {}

  isRunning(): boolean {
    return this.intervalId !== undefined;
  }

  /** Calls `onTimeout` after `timeoutSeconds`, unless the watchdog is restarted or stopped first. */
  restart(timeoutSeconds: number): void {
    let silentSeconds = 0;
    this.stop();
    this.intervalId = setInterval(() => {
      if (document.hidden || ++silentSeconds < timeoutSeconds) return;
      this.stop();
      this.onTimeout();
    }, TICK_MS);
  }

  stop(): void {
    clearInterval(this.intervalId);
    this.intervalId = undefined;
  }
}
