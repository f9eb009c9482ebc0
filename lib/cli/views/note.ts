import type { Check } from '../../memory/inject/check.js';
import type { Backtest, Citation, NoteKind, NoteStatus } from '../../memory/notes/note.js';
import type { ShownNote } from '../../memory/notes/shown-note.js';
import { hanging, type Line, type Style, styled } from '../terminal.js';
import { counted, details, fieldLines, minuteOf, paragraphs } from './words.js';

/** In the order that a list shows them. */
const KIND_HEADINGS: Record<NoteKind, string> = {
  pitfall: 'Pitfalls',
  procedure: 'Procedures',
  preference: 'Preferences',
  fact: 'Facts',
  episode: 'Episodes',
};

const STATUS_STYLES: Record<NoteStatus, Style> = {
  verified: 'green',
  hypothesis: 'yellow',
  disputed: 'red',
  quarantined: 'red',
  superseded: 'dim',
  expired: 'dim',
  revoked: 'dim',
};

// The core's own lists come with its schemas, which would slow `--help`.
export const KINDS = Object.keys(KIND_HEADINGS) as NoteKind[];
export const STATUSES = Object.keys(STATUS_STYLES) as NoteStatus[];

/** By kind, and then the best supported first. */
export function inListOrder(notes: readonly ShownNote[]): ShownNote[] {
  return notes.toSorted(
    (a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || b.confidence - a.confidence || b.sources - a.sources,
  );
}

export function groupedNoteLines(notes: readonly ShownNote[]): Line[] {
  return paragraphs(
    KINDS.map((kind) => {
      const group = notes.filter((note) => note.kind === kind);
      if (group.length === 0) return [];
      return [styled('cyan', `${KIND_HEADINGS[kind]} (${group.length})`), ...group.flatMap(noteLines)];
    }),
  );
}

export function noteLines(note: ShownNote): Line[] {
  const about = details(
    note.kind,
    note.action === 'block' && 'blocks',
    note.user !== undefined && `user ${note.user}`,
    note.sources > 0 && counted(note.sources, 'session'),
    recordWords(note.record),
    note.model !== undefined && `by ${note.model}`,
    note.tags.length > 0 && `tags ${note.tags.join(', ')}`,
    note.id,
  );
  const standing = ['  ', styled(STATUS_STYLES[note.status], note.status), styled('dim', ` ${about}`)];
  return [...hanging('- ', note.text), ...fixLines(note), standing];
}

/** Empty for a note that nothing has tried. */
export function recordWords({ offered, borneOut, contradicted }: ShownNote['record']): string {
  return Object.entries({ offered, 'borne out': borneOut, contradicted })
    .flatMap(([name, count]) => (count > 0 ? `${name} ${count}` : []))
    .join(', ');
}

export function warningLines(warning: Check['warnings'][number]): Line[] {
  const lead = warning.action === 'block' ? styled('red', 'Blocked: ') : styled('yellow', 'Warning: ');
  const about = details(`note ${warning.note}`, `confidence ${warning.confidence.toFixed(2)}`);
  return [
    ...hanging(lead, warning.text),
    ...(warning.fix ? hanging('  Fix: ', warning.fix) : []),
    styled('dim', `  ${about}`),
  ];
}

export function backtestSentence({ calls, failed, succeeded }: Backtest): string {
  if (calls === 0) return 'There are no earlier calls of this tool to try it on.';
  const met = `It meets ${failed + succeeded} of ${counted(calls, 'earlier call')}`;
  return failed + succeeded === 0 ? `${met}.` : `${met}: ${failed} failed and ${succeeded} succeeded.`;
}

export function noteInFull(note: ShownNote, versions: readonly ShownNote[]): Line[] {
  const fields = {
    Note: details(note.id, `version ${note.version}`, note.kind),
    Status: details(note.status, `confidence ${note.confidence.toFixed(2)}`, `trust ${note.trust}`),
    Space: details(note.space, note.user !== undefined && `only for user ${note.user}`),
    Holds: `from ${minuteOf(note.validFrom)}${note.validTo ? ` to ${minuteOf(note.validTo)}` : ''} UTC`,
    Record: recordWords(note.record) || 'not offered or tested yet',
    Model: note.model,
    Successor: note.supersededBy && details(note.supersededBy, note.merged && 'says the same'),
    Tags: note.tags.join(', '),
    Entities: note.entities.join(', '),
    Relations: note.relations
      .map(({ subject, predicate, object }) => `${subject} → ${predicate} → ${object}`)
      .join('\n'),
    Fix: note.fix,
    Trigger: note.trigger && JSON.stringify(note.trigger),
    Action: note.action,
    Backtest: note.backtest && backtestSentence(note.backtest),
  };
  const evidence = [styled('cyan', `Evidence (${counted(note.sources, 'session')} in support)`)];
  return paragraphs([
    hanging('', note.text),
    fieldLines(fields),
    episodeLines(note),
    procedureLines(note),
    note.evidence.length > 0 ? [evidence, ...note.evidence.flatMap(citationLines)] : [],
    [styled('cyan', 'Versions'), ...versions.flatMap((version, index) => versionLines(version, versions[index + 1]))],
  ]);
}

function episodeLines({ episode }: ShownNote): Line[] {
  if (!episode) return [];
  const { goal, input, action, failure, correction, result, lesson } = episode;
  const parts = { Goal: goal, Input: input, Action: action, Failure: failure, Correction: correction };
  return [styled('cyan', 'Episode'), ...fieldLines({ ...parts, Result: result, Lesson: lesson })];
}

function procedureLines({ procedure }: ShownNote): Line[] {
  if (!procedure) return [];
  const steps = procedure.steps.map(
    (tools, n) => `${n + 1}. ${tools.join(', ')}${tools.length > 1 ? ' (side by side)' : ''}`,
  );
  const fields = { Task: procedure.task, Steps: steps.join('\n'), Fallback: procedure.fallback };
  return [styled('cyan', 'Procedure'), ...fieldLines(fields)];
}

/** A learned note often states its fix already. */
function fixLines({ text, fix }: { text: string; fix?: string }): Line[] {
  return fix && !text.toLowerCase().includes(fix.toLowerCase()) ? hanging('  Fix: ', fix) : [];
}

function citationLines({ stance, at, session, user, event, quote }: Citation): Line[] {
  const source = details(minuteOf(at), `session ${session}`, user !== undefined && `user ${user}`, `event ${event}`);
  return [['  ', stance, styled('dim', ` ${source}`)], ...hanging('    ', quote)];
}

function versionLines(
  { version, updatedAt, status, author, reason, text }: ShownNote,
  before: ShownNote | undefined,
): Line[] {
  const heading = [`  ${version} ${status}: ${reason}`, styled('dim', ` ${details(minuteOf(updatedAt), author)}`)];
  return [heading, ...(text === before?.text ? [] : hanging('    ', text))];
}
