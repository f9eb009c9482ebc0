import { hashKey } from '../../scope.js';
import type { Finding, FoundLog } from './finding.js';

const SEVERAL =
  'names no user, and its session is that of several, so whose it is cannot be told; add `user_id` to each line';
const OWNERLESS =
  "these messages name no user and hold no user's turn, so whose they are cannot be told; " +
  'send them with the rest of their conversation, or pass --user or ?user=';

/** Whose each named session is, as far as one command or request has seen. Often only some lines name the user. */
export class Owners {
  /** A session in which a user speaks without being named has an empty set. */
  private readonly users = new Map<string, Set<string>>();

  constructor(readonly hasDefault = false) {}

  /** Gives a log that names no user that of its session. One that `awaits` its user still does if there is none. */
  place(found: FoundLog): Finding {
    const { user, space, session, events } = found.log;
    const key = hashKey(space, session);
    const users = this.users.get(key);
    if (user !== undefined || (!users && events.some(({ type }) => type === 'user'))) {
      this.users.set(key, user === undefined ? new Set() : (users ?? new Set<string>()).add(user));
      return found;
    }
    if (!users) return found;
    if (users.size > 1 && !this.hasDefault) return { line: found.line, reason: SEVERAL };
    const [owner] = users.size === 1 ? users : [];
    const log = owner === undefined ? found.log : { ...found.log, user: owner };
    return { line: found.line, sent: log, log, awaits: found.awaits === 'user' ? undefined : found.awaits };
  }

  /** For a log that can wait no longer. */
  settle(waiting: FoundLog): Finding {
    const found = waiting.awaits === 'user' ? this.place(waiting) : waiting;
    if (!('log' in found)) return found;
    const isOwnerless = found.awaits === 'user' && found.log.sensitivity !== 'discard';
    return isOwnerless ? { line: found.line, reason: OWNERLESS } : { ...found, awaits: undefined };
  }
}
