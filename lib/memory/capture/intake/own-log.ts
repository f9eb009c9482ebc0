import { SomniError } from '../../errors.js';
import { isRecord } from '../../json.js';
import type { LeaveOut } from '../formats/format.js';
import { namesIn } from '../formats/names.js';
import { fieldsIn } from '../formats/values.js';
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
    const isMisnamed = error.field === 'session' && !fieldsIn(sent).session && namesIn(value).session;
    const hint = isMisnamed ? "; in a log of Somni's own, the session's id goes in `session`" : hintFor(value);
    return { line: lineOf?.(error.field) ?? line, field: error.field, reason: error.message + hint };
  }
}
