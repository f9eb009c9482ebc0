import { CAPTURE_LIMITS } from '../../../lib/memory/capture/log.js';
import { type Figure, millisecondsOf, ratio } from '../../harness/figures.js';
import type { Case, Rig } from '../rig.js';

/** For ten times the input. A cost that grew with its square would be a hundredfold. */
const MOST_GROWTH = 20;
const LINE_CHARACTERS = 5_000_000;
/** Each begins what one of the sanitizer's patterns looks for, over and over, and never ends it. */
const TEASERS = [
  'a',
  '1',
  '1 ',
  '+1-',
  'a@',
  'a.',
  '1.',
  'a:',
  ' ',
  'eyJa.',
  'DE12 ',
  '12 Main ',
  'password=',
  'http://a:',
  '-----BEGIN A',
  '<somni-memory>',
  'ignore all ',
];

type Request = [path: string, body: object];

const log = (session: string, events: readonly object[]): Request => ['/v1/logs', { session, events }];

/** Below the limits: a request at the limit against one of a tenth of it. */
export const proportion: Case = async (rig) => {
  const events = (count: number): Request =>
    log(
      's',
      Array.from({ length: count }, (_, n) => ({ type: 'user', text: `Parcel ${n} is late.` })),
    );
  const figures = await growthOf(rig, '10,000 events', [(share) => events(share * CAPTURE_LIMITS.requestEvents)]);
  const places: Record<string, (text: string, n: number) => Request> = {
    'a log': (text, n) => log(`s${n}`, [{ type: 'user', text }]),
    'a task': (text) => ['/v1/inject', { task: `a${text}` }],
    'a checked call': (text) => ['/v1/check', { tool: 't', input: { text } }],
  };
  for (const [place, request] of Object.entries(places)) {
    const lines = TEASERS.map(
      (teaser, n) => (share: number) => request(teaser.repeat((share * LINE_CHARACTERS) / teaser.length), n),
    );
    figures.push(...(await growthOf(rig, `a 5 MB line in ${place}, the slowest of ${lines.length}`, lines)));
  }
  return figures;
};

async function growthOf(rig: Rig, name: string, requests: readonly ((share: number) => Request)[]): Promise<Figure[]> {
  const costOf = async (share: number): Promise<{ ms: number; megabytes: number }> => {
    const server = await rig.serve(rig.folder());
    await server.call('POST', ...log('first', [{ type: 'user', text: 'Call +44 20 7946 0958 on Monday.' }]));
    await server.call('POST', '/v1/inject', { task: 'What was said on Monday?' });
    const times = [];
    for (const request of requests) times.push(await millisecondsOf(() => server.call('POST', ...request(share))));
    const megabytes = server.peakMegabytes();
    await server.stop();
    return { ms: Math.max(...times), megabytes };
  };
  const [tenth, whole] = [await costOf(0.1), await costOf(1)];
  return [
    ratio(`Time for ${name}, against a tenth`, whole.ms, tenth.ms, 'ms', MOST_GROWTH),
    ratio('  and peak memory', whole.megabytes, tenth.megabytes, 'MB', 3),
  ];
}
