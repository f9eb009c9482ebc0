import { isDefined } from '../../../collections.js';
import type { LogEvent } from '../../log.js';
import type { LeaveOut } from '../format.js';
import { keyOf } from '../history/event-key.js';
import type { Exchange } from '../history/exchange.js';
import { keepingIn } from '../keeping.js';
import { measured, readMessage } from '../messages/index.js';
import { Reading } from '../messages/reading.js';
import type { Names } from '../names.js';
import { countIn, type Fields, idIn } from '../values.js';
import type { Call } from './call.js';
import type { Reply } from './reply.js';
import { ownIdOf, stamped } from './times.js';

export function exchangeOf(call: Call, names: Names, line: number, leaveOut: LeaveOut): Exchange {
  const { request, reply, holders, label, measures } = call;
  const instructions = request ? undefined : reply?.body.instructions;
  const messages = request ?? (typeof instructions === 'string' ? [{ role: 'system', content: instructions }] : []);
  const reading = new Reading(leaveOut);
  const sent = messages.flatMap((message) => eventsOf(message, reading));
  const given = reply ? eventsOfReply(reply, reading) : [];
  // A graph gives back its whole state, the request included.
  const asked = repeats(given, sent) ? given.findLastIndex(({ type }) => type === 'user') + 1 : 0;
  const history = asked > 0 ? [...systemPromptOf(sent), ...given.slice(0, asked)] : sent;
  const { at, ...figures } = measures;

  return {
    line,
    label,
    ...names,
    keeping: keepingIn(holders, leaveOut),
    history,
    reply: measured(given.slice(asked), figures),
    at: given.find((event) => event.at)?.at ?? at,
    replyId: reply?.id ?? (reply && call.pairKey),
    previousReplyId: holders.map((holder) => idIn(holder.previous_response_id)).find(isDefined),
    isOnlyNew: holders.some(hasStoredConversation),
  };
}

export function eventsOfReply({ steps, alternatives = 0 }: Reply, reading: Reading): LogEvent[] {
  for (let count = 0; count < alternatives; count++) reading.leaveOut('alternative answer');
  return steps.flatMap(({ messages, measures, toolTimes = {} }) => {
    const events = messages.flatMap((message) => eventsOf(message, reading));
    return measured(events, measures).map((event) => {
      const durationMs = event.type === 'tool_result' ? countIn(toolTimes[event.call]) : undefined;
      return durationMs === undefined ? event : { ...event, durationMs };
    });
  });
}

/** The model's turns are not stamped: as replies they lack the id and the time that they later have as history. */
function eventsOf(message: unknown, reading: Reading): LogEvent[] {
  return readMessage(message, reading).map((event) =>
    event.type === 'user' ? stamped(event, ownIdOf(message)) : event,
  );
}

function repeats(given: readonly LogEvent[], sent: readonly LogEvent[]): boolean {
  const question = sent.findLast(({ type }) => type === 'user');
  const key = question && keyOf(question);
  return given.some((event) => event.type === 'user' && (!key || keyOf(event) === key));
}

/** A request or a response of the Responses API that names a conversation which OpenAI keeps. */
function hasStoredConversation(body: Fields): boolean {
  return Boolean(body.conversation) && (body.object === 'response' || ('model' in body && 'input' in body));
}

function systemPromptOf(events: readonly LogEvent[]): LogEvent[] {
  return events.filter(({ type }) => type === 'system');
}
