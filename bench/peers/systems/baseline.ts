import { fileURLToPath } from 'node:url';
import { SUITES, type System } from '../system.js';

const SERVER = fileURLToPath(new URL('../adapters/baseline.mjs', import.meta.url));

export const baseline: System = {
  name: 'baseline',
  title: 'Baseline (BM25)',
  suites: SUITES,
  install: async () => ({
    versions: { node: process.versions.node },
    start: (stage) => stage.serve((port) => ({ command: process.execPath, args: [SERVER, port] })),
  }),
};
