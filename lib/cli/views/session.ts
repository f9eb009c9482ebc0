import type { LogEvent } from '../../memory/capture/log.js';
import type { Session, SessionSummary } from '../../memory/capture/session-view.js';
import { counted, details } from '../../wording/phrases.js';
import { hanging, type Line, styled } from '../terminal.js';
import { paragraphs, table } from './layout.js';
import { minuteOf } from './words.js';

type SessionEvent = Session['events'][number];

export function sessionTable(sessions: readonly SessionSummary[]): Line[] {
  return table(
    ['SESSION', 'USER', 'STARTED (UTC)', 'EVENTS', 'STATE', 'REASON'],
    sessions.map(({ session, user = '-', startedAt, receivedAt, eventCount, state, reason }) => [
      session,
      user,
      minuteOf(startedAt ?? receivedAt),
      String(eventCount),
      state,
      reason,
    ]),
  );
}

export function sessionInFull({ session, space, user, tags, state, reason, conflicts, events }: Session): Line[] {
  const about = details(
    `space ${space}`,
    user !== undefined && `user ${user}`,
    counted(events.length, 'event'),
    tags.length > 0 && `tags ${tags.join(', ')}`,
  );
  const heading = [[styled('bold', `Session ${session}`), styled('dim', `  ${about}`)], `${state}: ${reason}`];
  if (conflicts.length > 0) heading.push(`Sent again with other content, and not changed: ${conflicts.join(', ')}`);
  return paragraphs([heading, events.flatMap(eventLines)]);
}

function eventLines(event: SessionEvent): Line[] {
  const lead = `${event.at.slice(0, 19).replace('T', ' ')}  ${event.type.padEnd(13)}`;
  const flags = details(event.quarantined && `quarantined: ${event.quarantined}`, event.denied && 'denied by the user');
  const flagLines = flags ? [styled('red', `${' '.repeat(lead.length)}[${flags}]`)] : [];
  return [...hanging(styled('dim', lead), contentOf(event)), ...flagLines];
}

function contentOf(event: LogEvent): string {
  switch (event.type) {
    case 'tool_call':
      return `${event.tool} ${JSON.stringify(event.input)}`;
    case 'tool_result':
      return `${event.blocked ? '[blocked] ' : ''}${event.error ? '[error] ' : ''}${event.text}`;
    case 'feedback':
      return details(event.rating, event.text);
    case 'outcome':
      return details(event.success ? 'success' : 'failure', event.text, event.expected && `expected ${event.expected}`);
    default:
      return event.speaker ? `${event.speaker}: ${event.text}` : event.text;
  }
}
