import { execFile } from 'node:child_process';
import { expect, it } from 'vitest';
import { nodeAtLeast } from '../services/node.js';
import { optional } from '../services/optional.js';
import { inProject } from '../support/run-cli.js';

const node22 = await optional('Node 22', () => nodeAtLeast(22));

it.skipIf(!node22)(
  'passes the scenarios of AI SDK 7 and of Strands, which need Node 22',
  { timeout: 600_000 },
  async () => {
    const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/frameworks/node-22.config.ts'];
    const options = { cwd: inProject(''), env: { ...process.env, NO_COLOR: '1' } };

    const { failure, report } = await new Promise<{ failure: unknown; report: string }>((resolve) => {
      execFile(node22, [...vitest, '--reporter=verbose'], options, (failure, stdout, stderr) =>
        resolve({ failure, report: stdout + stderr }),
      );
    });

    expect(failure, report).toBeNull();
    for (const suite of ['AI SDK 7', 'Strands']) expect(report).toMatch(new RegExp(`✓ .* > ${suite} > `));
  },
);
