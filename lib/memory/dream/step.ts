import { setImmediate as breathe } from 'node:timers/promises';
import { eventCount, type SessionHead } from '../capture/session.js';
import { chunks, unique } from '../collections.js';
import { messageOf } from '../errors.js';
import { measureSessions } from '../govern/measure/sessions.js';
import { queueQuarantined } from '../govern/review/quarantine.js';
import { countTrials } from '../govern/rollout/count.js';
import type { Memory } from '../memory.js';
import { retryOnConflict } from '../storage/retry.js';
import { commitClaim } from './commit.js';
import { resolveDates } from './dates.js';
import type { Dream } from './dream.js';
import type { Journal } from './journal.js';
import { testOfferedNotes } from './outcomes.js';
import { propose } from './propose.js';
import { placeIn, SESSIONS_A_COMMIT } from './reason/queue.js';
import { changeCount, withClaims, withSession } from './report.js';
import { contestedPitfalls, retireIfRefuted } from './retire.js';
import { applyRetractions } from './retractions/index.js';
import { headStartOf } from './select.js';
import { createVerifier } from './verify.js';
import { EVIDENCE_LOST, readWindow, replayAll } from './window.js';

type Failures = Map<string, string>;

/**
 * Dreams some pending sessions. They stop being pending last, so a step that is cut short is simply done again.
 * The signal cuts it short, but only after a change, so that each attempt gets further than the last.
 */
export async function dreamStep(
  memory: Memory,
  journal: Journal,
  heads: readonly SessionHead[],
  signal?: AbortSignal,
): Promise<void> {
  const changesBefore = changeCount(journal.dream);
  const failures: Failures = new Map();
  const { replays: fresh, lost } = await replayAll(
    memory,
    heads.filter(({ skip }) => !skip),
  );
  for (const { key } of lost) failures.set(key, EVIDENCE_LOST);
  const tools = unique(fresh.flatMap(({ calls }) => calls.map(({ tool }) => tool)));
  const reading = new Set(heads.map(({ key }) => key));
  const window = await readWindow(memory, journal.ref, tools, ({ key }) => !reading.has(key));
  const { minUsers } = await memory.spaces.policy(journal.ref);

  const { material, claims, broken } = propose(fresh, window, minUsers);
  for (const [{ head }, error] of broken) failures.set(head.key, `A miner could not read it: ${messageOf(error)}`);
  const contested = await contestedPitfalls(memory, journal.ref, material);
  const verify = createVerifier(material);
  const refusals: string[] = [];
  for (const claim of claims) {
    if (signal?.aborted && changeCount(journal.dream) > changesBefore) return;
    const verdict = verify(resolveDates(claim));
    if ('refused' in verdict) refusals.push(verdict.refused);
    else await commitClaim(memory, journal, verdict.claim, contested);
    // Local storage never waits, and the lease is renewed by a timer.
    await breathe();
  }
  for (const id of contested) await retireIfRefuted(memory, journal, id, material);
  await applyRetractions(memory, journal, material);
  await testOfferedNotes(memory, journal, material.fresh);
  await countTrials(memory, journal, material.fresh);
  await measureSessions(memory, journal, material.fresh);
  await queueQuarantined(memory, journal, material.fresh);

  // The claims are counted with the first sessions, or a step that is done again would count them twice.
  let report = withClaims(journal.dream, claims.length, refusals, 'miners');
  for (const some of chunks(heads, SESSIONS_A_COMMIT)) {
    await retryOnConflict(() => settle(memory, journal, report, some, failures));
    report = journal.dream;
  }
}

async function settle(
  memory: Memory,
  journal: Journal,
  report: Dream,
  read: readonly SessionHead[],
  failures: Failures,
): Promise<void> {
  const seen = new Map(read.map((head) => [head.key, eventCount(head)]));
  const rows = await memory.sessions.getMany([...seen.keys()]);
  let dream = report;
  const writes = rows.flatMap((row) => {
    const head = row.value;
    dream = tally(dream, head, failures.get(head.key));
    // A session that grew while it was read stays pending.
    const pending = eventCount(head) === seen.get(head.key) ? undefined : head.pending;
    const failure = failures.get(head.key) ?? head.failure;
    const mined = {
      ...head,
      pending,
      failure,
      dreamedBy: dream.id,
      headStart: head.pending && headStartOf(head.pending),
    };
    if (!dream.model || head.skip || failures.has(head.key)) return memory.sessions.writes(row, mined);
    const waiting = placeIn('reflect', mined, head.pending?.since ?? memory.clock.now());
    return memory.sessions.writes(row, {
      ...mined,
      waiting: head.waiting?.stage === 'reflect' ? head.waiting : waiting,
    });
  });
  await journal.commit(dream, writes);
}

function tally(report: Dream, { skip }: SessionHead, failure: string | undefined): Dream {
  const dream = report.model ? { ...report, model: { ...report.model, mined: report.model.mined + 1 } } : report;
  if (failure) return withSession(dream, 'failed', failure);
  if (skip)
    return withSession(dream, 'skipped', skip.cause === 'duplicate' ? 'A duplicate of another session.' : skip.reason);
  return dream.model ? dream : withSession(dream, 'read');
}
