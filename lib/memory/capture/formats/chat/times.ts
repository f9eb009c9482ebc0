import { isDefined } from '../../../collections.js';
import { hashKey } from '../../../scope.js';
import type { LogEvent } from '../../log.js';
import { type Fields, fieldsIn, idIn, timeIn } from '../values.js';

const TIME = ['timestamp', 'created_at', 'createdAt', 'created', 'ts', 'time', 'at', 'start_time', 'startTime'];
const ID = ['id', 'message_id', 'messageId', 'uuid'];

export function timeOf(holder: Fields): string | undefined {
  return TIME.map((field) => holder[field])
    .filter(isDefined)
    .map(timeIn)
    .find(isDefined);
}

/** The id that a message, or the row that holds it, was given by its writer. */
export function ownIdOf(...holders: readonly unknown[]): string | undefined {
  return holders.flatMap((holder) => ID.map((field) => idIn(fieldsIn(holder)[field]))).find(isDefined);
}

/** Marks an event with its message's own id and time, which tell it from the same words said on another day. */
export function stamped(event: LogEvent, ownId: string | undefined): LogEvent {
  return 'call' in event || (!ownId && !event.at) ? event : { ...event, id: hashKey(ownId, event.at) };
}
