import { givesFix } from '../../client/warnings.js';
import type { Citation, NoteStatus } from '../../memory/notes/note.js';
import type { ShownNote } from '../../memory/notes/shown-note.js';
import { percent } from '../../wording/amounts.js';
import { backtestSentence, KIND_HEADINGS, KINDS, recordWords } from '../../wording/notes.js';
import { counted, details } from '../../wording/phrases.js';
import { hanging, type Line, type Style, styled } from '../terminal.js';
import { fieldLines, paragraphs } from './layout.js';
import { minuteOf } from './words.js';

const STATUS_STYLES: Record<NoteStatus, Style> = {
  verified: 'green',
  hypothesis: 'yellow',
  disputed: 'red',
  quarantined: 'red',
  superseded: 'dim',
  expired: 'dim',
  revoked: 'dim',
};

// The core's own list comes with its schemas, which would slow `--help`.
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
    note.pinned && 'pinned',
    note.demoted && 'demoted',
    note.risk === 'high' && 'high risk',
    guidanceWords(note),
    note.visibility === 'tenant' && 'every space',
    note.user !== undefined && `user ${note.user}`,
    note.sources > 0 && counted(note.sources, 'session'),
    recordWords(note.record),
    note.model !== undefined && `by ${note.model}`,
    `quality ${note.quality.score.toFixed(2)}`,
    note.tags.length > 0 && `tags ${note.tags.join(', ')}`,
    note.expiresAt !== undefined && `expires ${note.expiresAt.slice(0, 10)}`,
    note.deletesAt !== undefined && `kept until ${note.deletesAt.slice(0, 10)}`,
    note.id,
  );
  const standing = ['  ', styled(STATUS_STYLES[note.status], note.status), styled('dim', ` ${about}`)];
  return [...hanging('- ', note.text), ...fixLines(note), standing];
}

export function noteInFull(note: ShownNote, versions: readonly ShownNote[]): Line[] {
  const fields = {
    Note: details(note.id, `version ${note.version}`, note.kind),
    Status: details(note.status, `confidence ${note.confidence.toFixed(2)}`, `trust ${note.trust}`),
    Space: details(
      note.space,
      note.user !== undefined && `only for user ${note.user}`,
      note.visibility === 'tenant' && 'given to every space of the tenant',
    ),
    Holds: `from ${minuteOf(note.validFrom)}${note.validTo ? ` to ${minuteOf(note.validTo)}` : ''} UTC`,
    Kept: keptWords(note),
    Rank: note.demoted ? 'demoted, until it is supported or used' : undefined,
    Risk: note.risk,
    Rollout: guidanceWords(note),
    Record: recordWords(note.record) || 'not offered or tested yet',
    Quality: qualityWords(note.quality),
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

function guidanceWords({ share }: ShownNote): string | undefined {
  return share ? `guidance in ${percent(share)} of sessions` : undefined;
}

function qualityWords({ score, parts }: ShownNote['quality']): string {
  const words = Object.entries(parts).map(([part, value]) => `${part} ${value ?? 'unknown'}`);
  return `${score.toFixed(2)} (${words.join(', ')})`;
}

function keptWords({ pinned, expiresAt, deletesAt }: ShownNote): string {
  if (pinned) return 'pinned, so it never expires';
  if (expiresAt) return `in use until ${minuteOf(expiresAt)} UTC, and longer if it is supported or used`;
  return deletesAt ? `until ${minuteOf(deletesAt)} UTC, and then deleted` : 'with no time limit';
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
  return fix && !givesFix(text, fix) ? hanging('  Fix: ', fix) : [];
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
