import { canonicalJson, isRecord } from '../../json.js';
import { ownIdOf } from '../formats/chat/times.js';
import { eventsByMessage, isMessage } from '../formats/messages/index.js';
import { namesIn, namesWith, refusalOf } from '../formats/names.js';
import { readId } from '../identity.js';
import type { LogEvent } from '../log.js';
import { checkedLog } from './checked-log.js';
import type { Conversion } from './conversion.js';
import type { Fault, Finding, FoundLog } from './finding.js';
import { isOwnLog } from './recognise.js';

/** Reads a log that has `messages` in place of `events`. `head` is the rest of it, whose fields win over theirs. */
export function readMessagesLog(
  head: FoundLog,
  messages: unknown,
  conversion: Conversion,
  hasDefaultUser: boolean,
): Finding[] {
  const { line, lineOf } = head;
  const { offset = 0 } = head.log;
  const fault = (reason: string, index?: number): Fault => {
    const field = index !== undefined && Array.isArray(messages) ? `messages[${index}]` : 'messages';
    return { line: lineOf?.(field) ?? line, field, reason: `${field}: ${reason}` };
  };
  const values = [messages].flat();
  if (values.length === 0 || head.log.sensitivity === 'discard') return [head];
  if (!values.some(isRecord) || values.some(isOwnLog)) return [fault('must be a list of messages')];

  const areMessages = values.some(isMessage);
  const names = head.log.user === undefined ? namesWith(areMessages ? values : [], namesIn(head.sent)) : {};
  const refusal = refusalOf(names, hasDefaultUser);
  if (refusal) return [fault(refusal)];
  const fields = { ...head.log, ...(names.user && { user: names.user }) };

  if (areMessages) {
    const { leaveOut } = conversion;
    const faults: Fault[] = [];
    const events = withIds(eventsByMessage(values, leaveOut), values, offset);
    const log = checkedLog({ ...fields, events }, line, { leaveOut, fault: (reason) => faults.push(fault(reason)) });
    return log ? [...faults, { line, sent: log, log }] : faults;
  }
  const findings = [...values.flatMap((value, index) => conversion.read({ value, line: index })), ...conversion.end()];
  if (!conversion.format) return [fault('are in no format that Somni reads')];
  return findings.map((found) => {
    if (!('log' in found)) return fault(found.reason, found.line);
    const log = { ...found.log, ...fields, offset: offset + (found.log.offset ?? 0), events: found.log.events };
    return { line, sent: log, log };
  });
}

/** By content, own id, and time or else position. `offset` counts messages, as a sender cannot count events. */
function withIds(byMessage: readonly LogEvent[][], messages: readonly unknown[], offset: number): LogEvent[] {
  const repeats = new Map<string, number>();
  return byMessage.flatMap((events, index) =>
    events.map((event) => {
      const content = canonicalJson({ ...event, tokens: undefined, durationMs: undefined, costUsd: undefined });
      const ownId = ownIdOf(messages[index]);
      const moment = readId(content, event.at ?? offset + index, ...(ownId ? [ownId] : []));
      const repeat = repeats.get(moment) ?? 0;
      repeats.set(moment, repeat + 1);
      return { ...event, id: readId(moment, repeat) };
    }),
  );
}
