import { hasRole, type Principal, scopeFor } from '../memory/govern/access.js';
import { type SpaceRow, sanitizerOf } from '../memory/govern/space-store.js';
import type { Asking } from '../memory/inject/asking.js';
import { type Draft, draftInjection, type InjectRequest } from '../memory/inject/inject.js';
import { keysToCheck } from '../memory/inject/offers.js';
import type { Sanitized } from '../memory/sanitize/evidence.js';
import { type Scope, sessionKey, spaceKey } from '../memory/scope.js';
import { ReadAhead } from '../memory/storage/read-ahead.js';
import type { ApiOptions } from './api.js';
import { createPresume, type Presumed, relyingOn } from './presume.js';
import type { UseSaving } from './save-uses.js';

type Body = Omit<InjectRequest, 'tenant' | 'space' | 'explain'> & { space?: string; explain?: boolean };

export function explainingTo(caller: Principal, isAsked: boolean | undefined): Asking['explain'] {
  return isAsked ? { showsHoldout: hasRole(caller, 'reviewer') } : undefined;
}

/** Tells the platform's log of the session. It comes before the work, so that a failure is logged with it. */
export function nameSession({ annotate }: ApiOptions, scope: Scope, session: string | undefined): void {
  if (session !== undefined) annotate?.({ session: sessionKey({ ...scope, session }) });
}

/** Drafts injections. Where storage is remote, it starts each read with the earliest round trip that can take it. */
export function createInjector(
  options: ApiOptions,
  saving: UseSaving,
): (caller: Presumed<Principal>, body: Body) => Promise<Draft & { scope: Scope }> {
  const { memory, isStorageRemote } = options;
  const presume = createPresume<SpaceRow>(options);

  function draft(request: Sanitized<InjectRequest>): Promise<Draft> {
    if (!isStorageRemote) return draftInjection(memory, request);
    const table = new ReadAhead(memory.table);
    return draftInjection({ ...memory, table }, request, (hits) => {
      table.expect(keysToCheck(request.tenant, hits));
      if (request.dryRun) return;
      const notes = hits.flatMap(({ document: { payload } }) => (payload.type === 'note' ? payload.note : []));
      saving.expect?.(request, notes);
    });
  }

  return (presumed, { task, recent, tags, explain, ...settings }) =>
    relyingOn(presumed, async (caller) => {
      const scope = scopeFor(caller, settings);
      nameSession(options, scope, settings.session);
      const asked = { ...settings, ...scope, explain: explainingTo(caller, explain) };
      // The read may make the row, so it waits to know that the key still holds.
      const read = async (): Promise<SpaceRow> => memory.spaces.row(scopeFor(await presumed.present, settings));
      const space = await presume(spaceKey(scope), read);
      return {
        scope,
        ...(await relyingOn(space, (row) => draft(sanitizerOf(row).request(asked, { task, recent, tags })))),
      };
    });
}
