import { isDefined } from '../../collections.js';
import { SomniError } from '../../errors.js';
import type { Memory } from '../../memory.js';
import type { EvidenceEvent } from '../../sanitize/evidence.js';
import { evidencePrefix } from '../../sanitize/evidence-store.js';
import { checked, parseLine } from './format.js';
import { type EventPart, storedEventSchema } from './records/events.js';

/** Among its session's evidence, so that it is erased with that. */
function blobOf(session: string, sequence: number, part: number): string {
  return `${evidencePrefix(session)}part-${sequence}-${part}`;
}

/** Keeps a part of a long event until the last one comes, maybe in another request. */
export function stagePart({ blobs }: Memory, session: string, { sequence, part, json }: EventPart): Promise<void> {
  // As JSON, since a part can end in half a character.
  return blobs.put(blobOf(session, sequence, part), Buffer.from(JSON.stringify(json)));
}

/** The event that this part ends, unless one of the others is missing. */
export async function joinParts(
  { blobs }: Memory,
  session: string,
  last: EventPart,
): Promise<EvidenceEvent | undefined> {
  const names = Array.from({ length: last.of - 1 }, (_, n) => blobOf(session, last.sequence, n + 1));
  const staged = (await Promise.all(names.map((name) => blobs.get(name)))).filter(isDefined);
  await Promise.all(names.map((name) => blobs.delete(name)));
  if (staged.length < names.length) return undefined;
  const json = staged.map((bytes) => JSON.parse(Buffer.from(bytes).toString())).join('') + last.json;
  const place = `the parts of event ${last.sequence} of a session`;
  const event = checked(storedEventSchema, parseLine(json, place), place);
  if (event.place.sequence === last.sequence) return event as EvidenceEvent;
  throw new SomniError('invalid_request', `${place}: they hold another event`);
}
