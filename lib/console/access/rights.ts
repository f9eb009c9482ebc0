import { createContext, useContext } from 'react';
import type { Caller } from '../api/types.js';

/** What to offer. The server enforces the same by itself. */
export interface Rights {
  readonly caller: Caller;
  /** Sessions, reviews, and changes of notes. */
  readonly review: boolean;
  /** What covers every user of a space: dreams and metrics. */
  readonly oversee: boolean;
  readonly erase: boolean;
  /** The policy and the audit. */
  readonly govern: boolean;
  readonly manageKeys: boolean;
}

export function rightsOf(caller: Caller): Rights {
  const review = caller.role !== 'agent';
  const oversee = review && caller.user === undefined;
  const erase = caller.role === 'admin';
  const govern = erase && oversee;
  return { caller, review, oversee, erase, govern, manageKeys: govern && !caller.spaces };
}

/** A key that is tied to a user changes only that user's notes, and one that is tied to spaces not the tenant's. */
export function mayChange({ caller, review }: Rights, note: { user?: string; visibility: string }): boolean {
  if (note.visibility === 'tenant' && caller.spaces) return false;
  return review && (caller.user === undefined || caller.user === note.user);
}

export const RightsContext = createContext<Rights | undefined>(undefined);

export function useRights(): Rights {
  return useContext(RightsContext) as Rights;
}
