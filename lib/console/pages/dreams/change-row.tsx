import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { whole } from '../../../wording/amounts.js';
import { details } from '../../../wording/phrases.js';
import type { ChangeType, DiffEntry, Dream } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import type { Tone } from '../../ui/badge.js';
import { Reason } from '../../ui/reason.js';
import { Reworded } from '../../ui/text.js';
import { capitalized } from '../../ui/words.js';

const ADDED = { sign: '+', tone: 'good', name: 'added' } as const;
const CHANGED = { sign: '±', tone: 'warn', name: 'changed' } as const;
const REMOVED = { sign: '−', tone: 'bad', name: 'taken out of use' } as const;

const CHANGES: Record<ChangeType, [done: string, group: { sign: string; tone: Tone }]> = {
  add: ['Added', ADDED],
  support: ['Supported', CHANGED],
  revise: ['Revised', CHANGED],
  promote: ['Promoted', CHANGED],
  demote: ['Demoted', CHANGED],
  merge: ['Merged', REMOVED],
  supersede: ['Superseded', REMOVED],
  dispute: ['Disputed', REMOVED],
  retire: ['Retired', REMOVED],
  pull: ['Pulled', REMOVED],
  expire: ['Expired', REMOVED],
};

const RECORD = { borneOut: 'Borne out', contradicted: 'Contradicted' };

interface ChangeRowProps {
  readonly change: Omit<DiffEntry, 'version'>;
  /** The note does not exist, as with one that a preview would add. */
  readonly unlinked?: boolean;
  readonly brief?: boolean;
  /** It has not been applied. */
  readonly tentative?: boolean;
  readonly children?: ReactNode;
}

/** One line of a diff. */
export function ChangeRow({ change, unlinked, brief, tentative, children }: ChangeRowProps): ReactNode {
  const { type, note, kind, user, text, status, before, reason, edited } = change;
  const links = useLinks();
  const [done, { sign, tone }] = CHANGES[type];
  const words = <Reworded before={before?.text ?? text} after={text} />;
  const standing = before && before.status !== status ? `${before.status} → ${status}` : status;
  return (
    <li className="row change">
      <span className={`sign ${tone}`} aria-hidden>
        {sign}
      </span>
      <div>
        {unlinked ? (
          words
        ) : (
          <Link className="row-link" to={links.note(note)}>
            {words}
          </Link>
        )}
        <p className="muted small">
          {details(
            tentative ? `${capitalized(kind)} to be ${done.toLowerCase()}` : `${done} ${kind}`,
            standing,
            user !== undefined && `user ${user}`,
            edited && 'edited in review',
          )}
          {!brief && reason && (
            <>
              {' '}
              · <Reason text={reason} />
            </>
          )}
        </p>
        {!brief && before && <FieldChanges fields={change.fields} />}
        {children}
      </div>
    </li>
  );
}

function FieldChanges({ fields = [] }: Pick<DiffEntry, 'fields'>): ReactNode {
  const moves = fields
    .filter(({ field }) => field !== 'supersededBy')
    .flatMap(({ field, before, after }) => {
      if (field !== 'record') return { name: capitalized(field), before, after };
      const [was, now] = [before, after] as (Record<string, number> | undefined)[];
      return Object.entries(RECORD).map(([count, name]) => ({
        name,
        before: was?.[count] ?? 0,
        after: now?.[count] ?? 0,
      }));
    });
  return (
    <p className="meta">
      {moves.map(
        ({ name, before, after }) =>
          shown(before) !== shown(after) && (
            <span key={name}>
              {name} <del>{shown(before)}</del> → <ins>{shown(after)}</ins>
            </span>
          ),
      )}
    </p>
  );
}

function shown(value: unknown): string {
  if (typeof value === 'number') return String(Number(value.toFixed(2)));
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? 'none');
}

export function ChangeCounts({ counts }: Pick<Dream, 'counts'>): ReactNode {
  return (
    <span className="change-counts">
      {[ADDED, CHANGED, REMOVED].map((group) => {
        const types = (Object.keys(counts) as ChangeType[]).filter((type) => CHANGES[type][1] === group);
        const count = types.reduce((sum, type) => sum + (counts[type] ?? 0), 0);
        return (
          count > 0 && (
            <span key={group.name} className={group.tone} title={`${count} ${group.name}`}>
              {group.sign}
              {whole(count)}
            </span>
          )
        );
      })}
    </span>
  );
}

export function hasChanges({ counts, held }: Dream): boolean {
  return Boolean(held) || Object.values(counts).some(Boolean);
}
