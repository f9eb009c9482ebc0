import { counted, none } from '../../harness/figures.js';
import type { Case } from '../rig.js';

/** Named by its URL, as the tests are no part of the build. */
const FUZZER = new URL('../../../test/fuzz/fuzz-api.ts', import.meta.url).href;

/** The tests' run of schemathesis, for longer and with every field's boundary values. */
export const fuzz: Case = async ({ effort: { seed, quick } }) => {
  const { fuzzApi } = await import(FUZZER);
  const options = quick ? { seed, examples: 20 } : { seed, examples: 40, phases: ['coverage', 'fuzzing'] };
  const { faults, statuses }: { faults: string[]; statuses: Record<string, number[]> } = await fuzzApi(options);
  for (const fault of faults) console.error(fault);
  return [
    { name: 'Requests', measured: counted(Object.values(statuses).flat().length) },
    none('Runs with a 5xx or an answer outside the schema, and errors in the log', faults.length),
  ];
};
