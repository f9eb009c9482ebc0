import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** These replace modules, the environment or the timers, or start services, so each gets a process of its own. */
const ISOLATED = [
  'test/{adapters,infra,lambdas,rehearsal,stored}/**/*.test.ts',
  'test/govern/oidc.test.ts',
  'test/inject/indexer.test.ts',
];

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'isolated', include: ISOLATED } },
      // The rest share their modules, which take seconds to load.
      { extends: true, test: { name: 'shared', include: ['test/**/*.test.ts'], exclude: ISOLATED, isolate: false } },
    ],
    // By default one core stays idle, which on two is half of them.
    maxWorkers: Math.min(8, availableParallelism()),
    // Limits for a hung test on a busy machine. No test asserts on speed.
    testTimeout: 60_000,
    hookTimeout: 120_000,
    // No test may reach a real account, whatever the shell that runs it has.
    env: {
      AWS_ACCESS_KEY_ID: 'testing',
      AWS_SECRET_ACCESS_KEY: 'testing',
      AWS_SESSION_TOKEN: '',
      AWS_PROFILE: '',
      AWS_REGION: 'us-east-1',
      AWS_ENDPOINT_URL: 'http://127.0.0.1:1',
      AWS_EC2_METADATA_DISABLED: 'true',
      CDK_DISABLE_CLI_TELEMETRY: 'true',
      ORT_DISABLE_TELEMETRY: '1',
    },
  },
});
