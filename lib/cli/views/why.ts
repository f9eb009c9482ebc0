import type { ExplainedNote, Explanation, SourceEvent } from '../../memory/govern/why/explanation.js';
import { counted, details } from '../../wording/phrases.js';
import { hanging, type Line, type Style, styled } from '../terminal.js';
import { paragraphs } from './layout.js';
import { minuteOf } from './words.js';

type Quote = ExplainedNote['quotes'][number];

const HEADINGS: Record<Explanation['type'], string> = { injection: 'Injection', check: 'Check', note: 'Note' };

const CHECKS: Record<Quote['check'], [string, Style]> = {
  stands: ['found in the evidence', 'green'],
  differs: ['NOT in its event as stored', 'red'],
  gone: ['its event is no longer stored', 'yellow'],
  unchecked: ['not checked: too much to read at once', 'yellow'],
};

/** @param quotesShown Of each note, the latest. */
export function explanationLines(explanation: Explanation, quotesShown: number): Line[] {
  const { id, type, space, user, session, at, notes, withheld, passages } = explanation;
  const about = details(
    `space ${space}`,
    user !== undefined && `user ${user}`,
    session !== undefined && `session ${session}`,
    at && `${minuteOf(at)} UTC`,
  );
  const headed = (heading: string, lines: readonly Line[]): Line[] =>
    lines.length > 0 ? [styled('cyan', heading), ...lines] : [];
  return paragraphs([
    [[styled('bold', `${HEADINGS[type]} ${id}`), styled('dim', `  ${about}`)]],
    ...notes.map((note) => noteLines(note, quotesShown)),
    headed(
      'Withheld, to measure their effect',
      withheld.flatMap(({ id, now }) => hanging('- ', `${now?.text ?? '(deleted)'} (${id})`)),
    ),
    headed('Passages', passages.flatMap(passageLines)),
  ]);
}

function noteLines({ id, given, now, history, quotes }: ExplainedNote, quotesShown: number): Line[] {
  const note = given ?? now;
  if (!note || !now) return [`- ${id} has since been deleted.`];
  const about = details(
    note.kind,
    id,
    `version ${note.version}`,
    note.status,
    `trust ${note.trust}`,
    note.sources > 0 && counted(note.sources, 'session'),
  );
  const hidden = quotes.length - quotesShown;
  return [
    ...hanging('- ', note.text),
    styled('dim', `  ${about}`),
    ...(given ? [] : [styled('yellow', '  The version that was given is no longer kept. This is the present one.')]),
    ...(now.version === note.version
      ? []
      : [[styled('yellow', '  Now: '), `version ${now.version}, ${now.status}. ${now.reason}`]]),
    ...(now.text === note.text ? [] : hanging('       ', now.text)),
    ...history.map(stepLine),
    ...quotes.slice(-quotesShown).flatMap(quoteLines),
    ...(hidden > 0 ? [styled('dim', `  … and ${counted(hidden, 'earlier quote')}. --all shows them.`)] : []),
  ];
}

function stepLine({ version, author, reason, at, dream }: ExplainedNote['history'][number]): Line {
  const by = details(
    minuteOf(at),
    dream ? `dream ${dream.id}` : author,
    dream?.model,
    dream?.state === 'rolled_back' && 'rolled back',
  );
  return [`  Version ${version}: ${reason}`, styled('dim', ` ${by}`)];
}

function quoteLines({ stance, at, session, user, event, quote, check, source }: Quote): Line[] {
  const [words, style] = CHECKS[check];
  return [
    [
      `  ${stance === 'for' ? 'For' : 'Against'}: `,
      styled(style, words),
      styled('dim', ` ${placeOf({ at, session, user, event, source })}`),
    ],
    ...hanging('    > ', quote),
    ...(source && source.text !== quote ? hanging(styled('dim', '   in '), source.text) : []),
  ];
}

function passageLines(passage: Explanation['passages'][number]): Line[] {
  const missing = passage.session === undefined ? 'Its session has since been deleted.' : 'Its event was not read.';
  return [...hanging('- ', passage.source?.text ?? missing), styled('dim', `  ${placeOf(passage)}`)];
}

function placeOf({ at, session, user, event, source }: Explanation['passages'][number]): string {
  const sort = ({ type, tool, speaker }: SourceEvent): string => [type, tool ?? speaker].filter(Boolean).join(' ');
  return details(
    at && minuteOf(at),
    session !== undefined && `session ${session}`,
    user !== undefined && `user ${user}`,
    `event ${event}${source ? ` (${sort(source)})` : ''}`,
  );
}
