import { SomniError } from '../../errors.js';
import { isRecord } from '../../json.js';
import type { LeaveOut } from '../formats/format.js';
import { parseLog } from '../parse-log.js';
import type { Finding, Value } from './finding.js';
import { hintFor } from './recognise.js';

/** Reads a log of Somni's own. `session` stands in when it names none. */
export function readOwnLog({ value, line, lineOf }: Value, session: string | undefined, leaveOut: LeaveOut): Finding {
  const sent = isRecord(value) && session !== undefined ? { ...value, session: value.session ?? session } : value;
  try {
    const log = parseLog(sent);
    const fields = sent as Record<string, unknown>;
    if (fields.messages) leaveOut('`messages` beside `events`');
    return { line, lineOf, sent: fields, log };
  } catch (error) {
    if (!(error instanceof SomniError)) throw error;
    return { line: lineOf?.(error.field) ?? line, field: error.field, reason: error.message + hintFor(value) };
  }
}
