import { destroySealingKey } from '../../capture/seal.js';
import { eventCount, evidenceBytes, type SessionHead } from '../../capture/session.js';
import { sessionPartition } from '../../capture/session-store.js';
import { unique } from '../../collections.js';
import { MAX_PASSAGE_CHARACTERS } from '../../inject/text/split.js';
import type { Memory } from '../../memory.js';
import { isType } from '../../sanitize/evidence.js';
import { evidencePrefix } from '../../sanitize/evidence-store.js';
import { contentClaims } from '../../sanitize/triage.js';
import { type OutboxEntry, outboxWrite } from '../../storage/outbox.js';
import { retryOnConflict } from '../../storage/retry.js';
import { deleteKeys, deletePartition, queryAll } from '../../storage/rows.js';
import { storedEvents } from '../stored-events.js';

/** Deletes a session with its sealing key, its evidence, its passages and every row of its partition. Safe to repeat. */
export async function deleteSession(memory: Memory, head: SessionHead): Promise<void> {
  await destroySealingKey(memory.sealingKeys, head.key);
  await deleteEvidence(memory, head);
}

/** All but the sealing key. The head goes last, so that a crash leaves the rest findable. */
export function deleteEvidence(memory: Memory, { key, createdAt }: SessionHead): Promise<void> {
  const { table, sessions } = memory;
  return retryOnConflict(async () => {
    const row = await sessions.get(key);
    if (row?.value.createdAt !== createdAt) return;
    const head = row.value;
    const events = await storedEvents(memory, head);
    const tools = unique([...head.tools, ...events.filter(isType('tool_call')).map(({ tool }) => tool)]);
    const claims = await contentClaims(table, head, events);
    await deleteKeys(table, [...tools.map((tool) => sessions.callingKey(head, tool)), ...claims]);
    await memory.blobs.purge(evidencePrefix(key));
    await deletePartition(table, sessionPartition(key), ({ sort }) => sort !== 'head');
    await table.transact([...sessions.deletes(row), outboxWrite(passagesOf(head), memory.clock.now())]);
    // A reader's audit may have been written since. Any later one sees that the head is gone.
    await deleteKeys(table, await queryAll(table, sessionPartition(key), 'audit#'));
  });
}

/** No event gives more than one piece that is under half of a full passage. */
export function passagesOf(head: SessionHead): OutboxEntry {
  const passages = eventCount(head) + Math.ceil((2 * evidenceBytes(head)) / MAX_PASSAGE_CHARACTERS);
  return { type: 'deleted-session', sessionKey: head.key, passages };
}
