import type { ReactNode } from 'react';
import { useRead } from '../../api/queries.js';
import type { Page, ShownNote } from '../../api/types.js';
import { Notice } from '../../ui/states.js';
import { Prose } from '../../ui/text.js';

const NOTES_SHOWN = 3;

/** Putting a note back in use does not settle what it contradicts, so the person sees the likeliest first. */
export function AlikeInUse({ note: { space, user, kind, text } }: { readonly note: ShownNote }): ReactNode {
  const query = { space, user, kind, limit: NOTES_SHOWN };
  const once = { gcTime: 0, staleTime: 'static' } as const;
  const found = useRead<Page<ShownNote>>('/v1/notes', { ...query, q: text }, once).data?.items;
  // Two short answers to one question can share no word that a search would go by.
  const enabled = found?.length === 0 && user !== undefined;
  const latest = useRead<Page<ShownNote>>('/v1/notes', query, { ...once, enabled }).data?.items;
  const alike = latest ?? found ?? [];
  if (alike.length === 0) return null;
  return (
    <Notice tone="warn">
      <p>These are in use now. If one of them says otherwise and stays, revoke it afterwards.</p>
      <ul>
        {alike.map(({ id, text }) => (
          <li key={id} className="strong clamp">
            <Prose text={text} />
          </li>
        ))}
      </ul>
    </Notice>
  );
}
