import { isRecord } from '../../../json.js';
import type { Format } from '../format.js';
import { type Fields, fieldsIn, listIn, textIn } from '../values.js';
import { callsIn } from './call.js';
import { ChatReader, messageIn } from './reader.js';
import { isChunk } from './streams.js';

/** Enough messages from each end of a conversation to tell its dialect. */
const MOST_SAMPLED = 25;

/** What a value is made of, for a format to look for its marks in. */
export interface Sample {
  /** The value, and the request and the response in it. */
  readonly bodies: readonly Fields[];
  readonly messages: readonly unknown[];
  readonly blocks: readonly Fields[];
}

/** Every chat format is asked about the same value in turn. */
const samples = new WeakMap<object, Sample | undefined>();

/** Chat formats are read alike, so they differ only in the name that their marks give a file. */
export function chatFormat(name: string, showsIn: (sample: Sample) => boolean): Format {
  return {
    name,
    recognises(value) {
      if (typeof value !== 'object' || value === null) return false;
      if (!samples.has(value)) samples.set(value, sampleOf(value));
      const sample = samples.get(value);
      return sample !== undefined && showsIn(sample);
    },
    open: (findings) => new ChatReader(findings, name),
  };
}

export function hasAny(objects: readonly unknown[], ...fields: readonly string[]): boolean {
  return objects.some((object) => isRecord(object) && fields.some((field) => field in object));
}

export function hasType(objects: readonly unknown[], type: RegExp): boolean {
  return objects.some((object) => type.test(textIn(fieldsIn(object).type) ?? ''));
}

function sampleOf(value: object): Sample | undefined {
  const message = messageIn(value);
  const [call] = message ? [] : callsIn(value);
  if (!message && !call && !isChunk(value)) return undefined;
  const replied = call?.reply?.steps.flatMap((step) => step.messages) ?? [];
  const all = message ? [message] : [...(call?.request ?? []), ...replied];
  const messages = [...all.slice(0, MOST_SAMPLED), ...all.slice(MOST_SAMPLED).slice(-MOST_SAMPLED)];
  const blocks = messages.flatMap((each) => listIn(fieldsIn(each).content)).filter(isRecord);
  return { bodies: [fieldsIn(value), ...(call?.holders ?? [])], messages, blocks };
}
