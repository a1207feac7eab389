/** Configuration of the unit tests. The tree under tests/ mirrors that under src/. */

import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    environment: "happy-dom",
    setupFiles: ["tests/setup.ts"],
    // Each file gets its own globals and modules, but a thread imports happy-dom only once.
    pool: "vmThreads",
    // With a single worker, which is the default on two cores, Vitest would run all files in one context.
    maxWorkers: 2,
    // The first test in a file also pays for compiling its modules, which is slow on a busy machine.
    testTimeout: 30_000,
    restoreMocks: true,
    unstubGlobals: true,
  },
});
