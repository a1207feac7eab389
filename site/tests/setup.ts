/** Runs before each test file. */

// Vitest's teardown calls `window.close`, for which happy-dom would print a warning after every file.
globalThis.close = () => {};
