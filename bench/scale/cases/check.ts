import { unique } from '../../../lib/memory/collections.js';
import { counted, millisecondsOf, none, percentile, ratio } from '../../harness/figures.js';
import { SPACE } from '../bulk.js';
import { readLogs } from '../data.js';
import type { Case } from '../workshop.js';

const PITFALLS = 1000;
const WARM_UP = 500;
const TIMED = 3000;
/** One call in this many names something that a pitfall knows. */
const WARNED_EVERY = 10;
const TOOL = 'sql';

/** Check against `GET /health`, in turn. Every pitfall is about the tool that is called, which is the worst case. */
export const check: Case = async (workshop) => {
  const server = await workshop.serve();
  for (let n = 0; n < PITFALLS; n++) await server.call('POST', '/v1/notes', pitfall(n));
  const queries = recordedQueries(workshop.settings.dataFolder);
  const times = { check: [] as number[], health: [] as number[] };
  let wrong = 0;
  for (let n = 0; n < WARM_UP + TIMED; n++) {
    const fails = n % WARNED_EVERY === 0;
    const query = fails ? failingQuery((n * 7 + n / WARNED_EVERY) % PITFALLS) : queries[n % queries.length];
    const call = { space: SPACE, tool: TOOL, input: { query }, after: [TOOL] };
    times.health.push(await millisecondsOf(() => server.call('GET', '/health')));
    times.check.push(
      await millisecondsOf(async () => {
        const { warnings } = await server.call<{ warnings: unknown[] }>('POST', '/v1/check', call);
        if (warnings.length !== (fails ? 1 : 0)) wrong++;
      }),
    );
  }
  const against = (percent: number, atMost?: number) =>
    ratio(
      `Check p${percent} with ${counted(PITFALLS)} pitfalls against /health`,
      percentile(times.check.slice(WARM_UP), percent),
      percentile(times.health.slice(WARM_UP), percent),
      'ms',
      atMost,
    );
  return [against(50), against(95, 3), none('Wrong answers', wrong)];
};

function pitfall(n: number): object {
  const [table, column] = [`ledger_${n}`, `amount_${n}`];
  const conditions = [
    [{ has: table }],
    [{ field: 'query', has: ['select', column, 'from', table] }],
    [{ hasAny: [table, `${table}_old`] }, { lacks: 'limit' }],
  ];
  return {
    space: SPACE,
    text: `Reading ${column} from ${table} fails.`,
    fix: `Read ${table}_daily.`,
    trigger: { tool: TOOL, when: conditions[n % conditions.length] },
  };
}

function failingQuery(n: number): string {
  return `SELECT amount_${n} FROM ledger_${n} WHERE booked_on > '2026-01-01' ORDER BY booked_on`;
}

function recordedQueries(dataFolder: string): string[] {
  const events = ['intercode', 'clbench'].flatMap((suite) => readLogs(dataFolder, suite)).flatMap((log) => log.events);
  return unique(events.flatMap(({ input }) => (input as { query?: string } | undefined)?.query ?? []));
}
