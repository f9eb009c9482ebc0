import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useRights } from '../access/rights.js';
import { useLinks } from '../shell/links.js';
import { Prose } from './text.js';

const PARTS = /\b(n_[0-9a-f]{16})\b|\b(d_[0-9a-f]{16})\b|(?:(?!\b[nd]_[0-9a-f]{16}\b).)+/gs;

/** A reason, in which the ids of notes and dreams lead to them. */
export function Reason({ text }: { readonly text: string }): ReactNode {
  const links = useLinks();
  const { oversee } = useRights();
  return [...text.matchAll(PARTS)].map(({ 0: words, 1: note, 2: dream, index }) => {
    const to = note ? links.note(note) : dream && oversee && links.dream(dream);
    return to ? (
      <Link key={index} className="inner-link" to={to}>
        {words}
      </Link>
    ) : (
      <Prose key={index} text={words} />
    );
  });
}
