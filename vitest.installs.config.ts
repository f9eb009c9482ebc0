import { defineConfig } from 'vitest/config';
import usual from './vitest.config.js';

const MINUTES = 60_000;

/** Installs the packages as a user would, which needs npm's and Python's registries. */
export default defineConfig({
  test: {
    env: usual.test?.env,
    include: ['test/installs/*.install.ts'],
    globalSetup: 'test/installs/pack.ts',
    reporters: 'verbose',
    maxWorkers: 2,
    testTimeout: 5 * MINUTES,
    hookTimeout: 15 * MINUTES,
  },
});
