import type { Session, ShownNote } from '../../api/types.js';
import { hasMask } from '../../ui/spans.js';

export type SessionEvent = Session['events'][number];

/** An event, with all that the timeline says of it. */
export interface Entry {
  readonly event: SessionEvent;
  /** Its words; for a call, those of each field of its input. */
  readonly parts: readonly { readonly name?: string; readonly text: string }[];
  readonly tool?: string;
  readonly isError: boolean;
  readonly isMasked: boolean;
  readonly citations: readonly { readonly note: ShownNote; readonly quote: string; readonly stance: string }[];
}

export function entriesOf({ session, user, events }: Session, notes: readonly ShownNote[]): Entry[] {
  const cited = new Map<string, Entry['citations']>();
  for (const note of notes) {
    for (const { event, quote, stance } of note.evidence.filter(
      (quote) => quote.session === session && quote.user === user,
    )) {
      cited.set(event, [...(cited.get(event) ?? []), { note, quote, stance }]);
    }
  }
  // Some agents use one call id many times, so a result belongs to the latest call that has it.
  const tools = new Map<string, string>();
  return events.map((event) => {
    if (event.type === 'tool_call') tools.set(event.call, event.tool);
    const parts = partsOf(event).filter(({ name, text }) => name || text);
    return {
      event,
      parts,
      tool: 'call' in event ? tools.get(event.call) : undefined,
      isError: isError(event),
      isMasked: parts.some(({ text }) => hasMask(text)),
      citations: cited.get(event.id as string) ?? [],
    };
  });
}

function partsOf(event: SessionEvent): Entry['parts'] {
  if (event.type === 'outcome' && event.expected)
    return [{ text: event.text ?? '' }, { name: 'expected', text: event.expected }];
  if (event.type !== 'tool_call') return [{ text: event.text ?? '' }];
  const { input } = event;
  const textOf = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  if (typeof input !== 'object' || input === null || Array.isArray(input)) return [{ text: textOf(input) }];
  return Object.entries(input).map(([name, value]) => ({ name, text: textOf(value) }));
}

function isError(event: SessionEvent): boolean {
  if (event.type === 'outcome') return !event.success;
  return event.type === 'feedback' ? event.rating === 'bad' : event.type === 'tool_result' && Boolean(event.error);
}
