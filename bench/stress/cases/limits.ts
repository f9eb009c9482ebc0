import { gzipSync } from 'node:zlib';
import type { Problem } from '../../../lib/api/problem.js';
import { CAPTURE_LIMITS } from '../../../lib/memory/capture/log.js';
import type { Figure } from '../../harness/figures.js';
import { says } from '../aftermath.js';
import type { Case } from '../rig.js';

const MEGABYTE = 2 ** 20;
const MOST_MEGABYTES = 600;

type Excess = [what: string, route: string, body: object | string, answer: RegExp];

const said = (text: string): object => ({ type: 'user', text });
const nested = (depth: number): string => '['.repeat(depth) + ']'.repeat(depth);
/** Members of a gzip file follow one another, so this is quick to make. */
const bomb = (megabytes: number): Buffer => Buffer.concat(Array(megabytes).fill(gzipSync(' '.repeat(MEGABYTE))));

function excesses(): Excess[] {
  const events = Array(CAPTURE_LIMITS.requestEvents + 1).fill(said('a'));
  const deepCall = `{"type": "tool_call", "call": "c", "tool": "t", "input": ${nested(MEGABYTE)}}`;
  return [
    ['A body of 6 MB', 'POST /v1/logs', { session: 's', events: [said('a'.repeat(6 * MEGABYTE))] }, /^413 .*5 MB/],
    ['10,001 events', 'POST /v1/logs', { session: 's', events }, /^413 .*10,?000 events/],
    ['10,001 logs', 'POST /v1/logs', '{"session": "s", "events": []}\n'.repeat(10_001), /^413 .*10,?000 logs/],
    ['A million empty objects', 'POST /v1/logs', '{}\n'.repeat(MEGABYTE), /^413 .*at most/],
    ['A log a million deep', 'POST /v1/logs', `{"session": "s", "events": [${deepCall}]}`, /^400 .*64 deep/],
    ['A check a million deep', 'POST /v1/check', `{"tool": "t", "input": ${nested(MEGABYTE)}}`, /^400 .*64 deep/],
    ['A log that unpacks to 4 GB', 'POST /v1/logs', bomb(4096), /^413 .*20 MB/],
    ['A trace that unpacks to 4 GB', 'POST /otlp/v1/traces', bomb(4096), /^413 .*20 MB/],
    ['An id of 201 characters', 'POST /v1/logs', { session: 's'.repeat(201), events: [said('a')] }, /^400 .*200 char/],
    ['A million recent turns', 'POST /v1/inject', { task: 'a', recent: Array(MEGABYTE).fill('a') }, /^400 .*100/],
    ['A budget of 25,601 bytes', 'POST /v1/inject', { task: 'a', budgetBytes: 25_601 }, /^400 .*25,?600/],
    ['A scratchpad of 1 MB', 'PUT /v1/scratchpads/p', { goal: 'a '.repeat(MEGABYTE / 2) }, /^413 .*16,?384/],
  ];
}

/** Past each limit: a refusal that names it. */
export const limits: Case = async (rig) => {
  const server = await rig.serve(rig.folder());
  const figures: Figure[] = [];
  for (const [what, route, body, expected] of excesses()) {
    const [method, path] = route.split(' ') as [string, string];
    const start = performance.now();
    const { status, text } = await server.send(method, path, body);
    const { detail, message }: Partial<Problem> & { message?: string } = JSON.parse(text);
    figures.push(
      says(`${what} (${Math.round(performance.now() - start)} ms)`, `${status} ${detail ?? message}`, expected),
    );
  }
  const peak = server.peakMegabytes();
  const target = `under ${MOST_MEGABYTES} MB`;
  return [...figures, { name: 'Peak memory', measured: `${peak.toFixed(0)} MB`, target, met: peak < MOST_MEGABYTES }];
};
