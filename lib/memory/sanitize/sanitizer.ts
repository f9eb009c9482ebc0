import { createHmac } from 'node:crypto';
import type { IdentifiedEvent } from '../capture/identity.js';
import type { LogEvent } from '../capture/log.js';
import { unique } from '../collections.js';
import type { Json } from '../json.js';
import type { EventPlace, EvidenceEvent, Sanitized } from './evidence.js';
import { readsAsError } from './infer-error.js';
import { withoutInjected } from './injected.js';
import { createMasker, type Masker, type MaskListener } from './masking/masker.js';
import type { MaskPolicy } from './masking/policy.js';
import type { TextSource } from './poison/phrases.js';
import { poisonReason } from './poison.js';
import { maskedEnds } from './trim.js';

/** A system prompt is all instructions, and is never support for a note, so it is not looked at. */
const POISON_SOURCES: Partial<Record<LogEvent['type'], TextSource>> = {
  user: 'user',
  feedback: 'user',
  assistant: 'assistant',
  plan: 'assistant',
  tool_call: 'assistant',
  tool_result: 'tool',
  state: 'environment',
  outcome: 'environment',
};

/** Cleans all that enters one space. */
export class Sanitizer {
  private readonly masker: Masker;

  constructor(
    private readonly key: Uint8Array,
    private readonly policy: MaskPolicy,
    masker?: Masker,
  ) {
    this.masker = masker ?? createMasker(key, policy, (text, mask) => maskedEnds(withoutInjected(text), mask));
  }

  /** For text that was sanitized before. It masks, and cuts nothing, so that what notes quote stays. */
  again(onMasked?: MaskListener): Sanitizer {
    return new Sanitizer(this.key, this.policy, createMasker(this.key, this.policy, undefined, onMasked));
  }

  /** Keyed, so that a stored hash cannot be used to guess what was masked. */
  readonly hash = (text: string): string => createHmac('sha256', this.key).update(text).digest('hex').slice(0, 20);

  text(value: string): Sanitized<string> {
    return this.masker.text(value) as Sanitized<string>;
  }

  json(value: Json): Json {
    return this.masker.json(value);
  }

  tags(tags: readonly string[] = []): string[] {
    return unique(tags.map((tag) => this.text(tag)));
  }

  /** Cleans a request's content. `ids` name things, and pass as they are. */
  request<Ids extends object, Content extends object>(ids: Ids, content: Content): Sanitized<Ids & Content> {
    const cleaned = Object.entries(content).map(([name, value]) => [
      name,
      value === undefined ? undefined : this.json(value),
    ]);
    return { ...ids, ...Object.fromEntries(cleaned) };
  }

  event({ event, id, fingerprint }: IdentifiedEvent, place: EventPlace): EvidenceEvent {
    const clean = this.contentOf(event);
    const quarantined = poisonIn(clean);
    const at = event.at ?? place.time ?? place.receivedAt;
    return { ...clean, id, at, quarantined, fingerprint, place } as EvidenceEvent;
  }

  /** A stored event under today's rules. It keeps its fingerprint, so a log that is sent again is still a duplicate. */
  stored(event: EvidenceEvent): EvidenceEvent {
    const clean = this.contentOf(event);
    return {
      ...clean,
      quarantined: event.quarantined ?? (event.released ? undefined : poisonIn(clean)),
    } as EvidenceEvent;
  }

  private contentOf(event: LogEvent): LogEvent {
    const optional = (value: string | undefined): string | undefined => value && this.text(value);
    switch (event.type) {
      case 'tool_call':
        return { ...event, tool: this.text(event.tool), input: this.json(event.input) };
      case 'tool_result': {
        const text = this.text(event.text);
        return { ...event, text, error: event.error ?? readsAsError(text) };
      }
      case 'feedback':
        return { ...event, text: optional(event.text) };
      case 'outcome':
        return { ...event, text: optional(event.text), expected: optional(event.expected) };
      default:
        return { ...event, text: this.text(event.text), speaker: optional(event.speaker) };
    }
  }
}

function poisonIn(event: LogEvent): string | undefined {
  const source = POISON_SOURCES[event.type];
  if (!source) return undefined;
  return poisonReason(wordsOf(event), source) ?? poisonInName(event, source);
}

/** A speaker's name is shown beside their words, and a tool's in its pitfalls. */
function poisonInName(event: LogEvent, source: TextSource): string | undefined {
  if (event.type !== 'tool_call') {
    return 'speaker' in event && event.speaker ? poisonReason(event.speaker, source) : undefined;
  }
  // Taken apart, an honest name such as `store_in_long_term_memory` is an order, which only a user's rules let pass.
  return poisonReason(event.tool, 'tool') ?? poisonReason(event.tool.replace(/[_.-]+/g, ' '), 'user');
}

/** All the text of an event that a note can quote. */
export function wordsOf(event: LogEvent): string {
  if (event.type === 'tool_call') return JSON.stringify(event.input);
  return [event.text, event.type === 'outcome' ? event.expected : undefined].filter(Boolean).join('\n');
}
