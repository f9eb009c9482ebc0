import { fieldsAt } from '../../../notes/call-input.js';
import type { Call } from '../../replay.js';
import { recoveryOf } from './recovery.js';

/** A failed assertion, or a diagnostic at a line and column: `a.ts(4,21): error`, `a.c:4:21: error`, `a.py:4:1: E501`. */
const FINDING =
  /\bAssertion(?:Failed)?Error\b|^FAILED \S+::|^\s*(?:--- FAIL: |FAIL +\S+\.\w)|\btest result: FAILED|\.\w{1,5}(?:\(\d+,\d+\)|:\d+:\d+):? (?:- )?(?:error|[A-Z]\d{3})|^\s+\d+:\d+\s+error\s|^error\[E\d+\]/m;
/** An editing tool says that the file is not as the agent remembered it, and what to do about that. */
const STALE_VIEW =
  /\bfile has (?:not been read|been (?:unexpectedly )?modified)|\bstring to replace\b|\bold_str(?:ing)?\b.{0,200}\b(?:did not appear|not found|exactly the same)|\bmultiple occurrences of old_str|\bfailed to find expected lines/i;

/**
 * Whether a failure tells of the state of the agent's work, and not of its call: tests or a compiler found a fault,
 * or an edit missed its place. The same call is right the next time, so a warning would be noise.
 */
export function isAboutTheWork(failed: Call): boolean {
  const { text } = failed.result;
  return STALE_VIEW.test(text) || (FINDING.test(text) && !lackedOnlySetup(failed));
}

/** The same command passed with nothing edited: after another command, or behind a prefix such as `TZ=UTC`. */
function lackedOnlySetup(failed: Call): boolean {
  const recovery = recoveryOf(failed);
  if (!recovery || recovery.between.some(isEdit)) return false;
  return failed.fields.every(({ path, value }) =>
    fieldsAt(recovery.retry.fields, path).some((field) => String(field.value).endsWith(String(value))),
  );
}

function isEdit(call: Call): boolean {
  return /edit|write|patch|replace/i.test(call.tool);
}
