import { splitText } from '../../inject/text/split.js';
import type { EvidenceEvent } from '../../sanitize/evidence.js';
import { wordsOf } from '../../sanitize/sanitizer.js';
import { oneLine, startOf } from '../../text.js';
import type { Replay } from '../replay.js';

/** Of a call or its result the model sees the start and the end. What people and assistants say it sees whole. */
const MAX_TOOL_CHARACTERS = 600;
const TAIL_CHARACTERS = 150;

export interface Line {
  readonly event: EvidenceEvent;
  /** The event's own. */
  readonly words: string;
  /** Those, after a label that says whose they are. */
  readonly text: string;
}

export function lineOf(event: EvidenceEvent, words: string, shown = (text: string): string => text): Line {
  return { event, words, text: `${labelOf(event, shown)} ${shown(words)}`.trim() };
}

/** A session as lines, in the order of storage, so that those read before keep their places when it grows. */
export function linesOf(replay: Replay): Line[] {
  const blocked = new Set(
    replay.events.flatMap((event) => (event.type === 'tool_result' && event.blocked ? event.call : [])),
  );
  const ran = new Set<EvidenceEvent>(replay.calls.flatMap(({ request, result }) => [request, result]));
  return replay.events
    .filter((event) => !('call' in event) || ran.has(event) || !blocked.has(event.call))
    .toSorted((a, b) => a.place.sequence - b.place.sequence)
    .flatMap((event) => piecesOf(event).map((piece) => lineOf(event, piece)));
}

/** In the order that they happened, under their dates. */
export function transcriptOf(replay: Replay, lines: readonly Line[]): string {
  const order = new Map(replay.events.map((event, index) => [event, index]));
  let day = '';
  return lines
    .toSorted((a, b) => (order.get(a.event) ?? 0) - (order.get(b.event) ?? 0))
    .map(({ event, text }) => {
      const heading = event.at.startsWith(day || '-') ? '' : `(${event.at.slice(0, 10)})\n`;
      day = event.at.slice(0, 10);
      return heading + text;
    })
    .join('\n');
}

/** Every piece is one line, so that nothing in a log can pose as another speaker. */
function piecesOf(event: EvidenceEvent): string[] {
  if (event.type === 'tool_call' || event.type === 'tool_result' || event.type === 'state') {
    return [abridged(wordsOf(event))];
  }
  // The answer goes before the verdict, which teaches more: a small model quotes what it read last.
  const answer = event.type === 'outcome' && event.expected ? [`The right answer: ${abridged(event.expected)}`] : [];
  const pieces = [...answer, ...splitText(event.text ?? '').map(oneLine)];
  return pieces.length === 0 && (event.type === 'outcome' || event.type === 'feedback') ? [''] : pieces;
}

function abridged(text: string): string {
  const line = oneLine(text.replace(/^[-+=| ]{4,}$/gm, ''));
  if (line.length <= MAX_TOOL_CHARACTERS) return line;
  return `${startOf(line, MAX_TOOL_CHARACTERS - TAIL_CHARACTERS)} … ${line.slice(-TAIL_CHARACTERS)}`.toWellFormed();
}

function labelOf(event: EvidenceEvent, shown: (text: string) => string): string {
  switch (event.type) {
    case 'tool_call':
      return `call ${shown(oneLine(event.tool))}:`;
    case 'tool_result':
      return event.error ? 'error:' : 'result:';
    case 'outcome':
      return event.success ? 'outcome (success):' : 'outcome (failure):';
    case 'feedback':
      return event.rating ? `feedback (${event.rating}):` : 'feedback:';
    default:
      return event.speaker ? `${event.type} (${shown(oneLine(event.speaker))}):` : `${event.type}:`;
  }
}
