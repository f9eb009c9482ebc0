import { dollars } from '../../../wording/amounts.js';
import { counted } from '../../../wording/phrases.js';
import type { Dream } from '../../api/types.js';

/** The API stops counting here. */
const MOST_PENDING = 10_000;

export function pendingWords(pending: number | undefined): string {
  if (pending === undefined) return '';
  if (pending === 0) return 'No session waits for a dream.';
  const sessions = counted(pending, 'session');
  return `${pending >= MOST_PENDING ? `At least ${sessions}` : sessions} ${pending === 1 ? 'waits' : 'wait'} for a dream.`;
}

export function costWords({ modelCalls, costUsd }: Dream['usage']): string {
  if (modelCalls === 0) return 'No model';
  return typeof costUsd === 'number' ? dollars(costUsd) : 'Price unknown';
}
