import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    // Tests start real processes. These are bounds for a stuck test, not measures of speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // One more than the cores, since some tests mostly wait.
    maxWorkers: availableParallelism() + 1,
    // No test mocks a module, and each has folders of its own.
    isolate: false,
  },
});
