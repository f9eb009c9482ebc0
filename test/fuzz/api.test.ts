import { expect, it } from 'vitest';
import { optional } from '../services/optional.js';
import { installSchemathesis } from '../services/schemathesis.js';
import { fuzzApi } from './fuzz-api.js';

const schemathesis = await optional('schemathesis', installSchemathesis);

it.skipIf(!schemathesis)(
  'schemathesis gets no 5xx, and no answer outside the schema',
  { timeout: 600_000 },
  async () => {
    const { faults, operations, statuses } = await fuzzApi({ seed: 1, examples: 20 });
    expect(faults.join('\n')).toBe('');
    expect(Object.keys(statuses).sort()).toEqual(operations.sort());
    // Refusals alone would show little of the schemas.
    const answered = operations.filter((operation) => statuses[operation].some((status) => status < 300));
    expect(answered.length).toBeGreaterThan(0.75 * operations.length);
    expect(answered).toContain('POST /v1/logs');
  },
);
