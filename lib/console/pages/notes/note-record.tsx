import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pathOf } from '../../../client/http.js';
import { decimal, percent, whole } from '../../../wording/amounts.js';
import { backtestSentence } from '../../../wording/notes.js';
import { useRights } from '../../access/rights.js';
import { useRead } from '../../api/queries.js';
import type { Effect, ShownNote } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { StateBadge } from '../../ui/badge.js';
import { Card, Facts } from '../../ui/page.js';
import { Loaded } from '../../ui/states.js';
import { capitalized } from '../../ui/words.js';

export function TrackRecord({ note: { record, backtest, quality } }: { readonly note: ShownNote }): ReactNode {
  const figures = {
    Offered: whole(record.offered),
    'Borne out': whole(record.borneOut),
    Contradicted: whole(record.contradicted),
  };
  const parts = Object.entries({ quality: quality.score, ...quality.parts }).map(([name, value]) => [
    capitalized(name),
    value === null ? (
      <span key={name} className="muted">
        Not tested yet
      </span>
    ) : (
      <Gauge key={name} name={name} value={value} words={decimal(value)} />
    ),
  ]);
  return (
    <Card title="Track record">
      <Facts figures facts={figures} />
      {backtest && <p className="muted small">Its trigger was tried on the past. {backtestSentence(backtest)}</p>}
      <Facts facts={Object.fromEntries(parts)} />
    </Card>
  );
}

function Gauge({
  name,
  value,
  words,
}: {
  readonly name: string;
  readonly value: number;
  readonly words: string;
}): ReactNode {
  return (
    <span className="gauge">
      <meter aria-label={name} value={value} />
      {words}
    </span>
  );
}

export function NoteEffect({ note }: { readonly note: ShownNote }): ReactNode {
  const links = useLinks();
  const { govern } = useRights();
  const effect = useRead<Effect>(pathOf('notes', note.id, 'effect'));
  const rate = (name: string, { sessions, successes }: Effect['with']): ReactNode =>
    sessions > 0 && (
      <Gauge
        name={name}
        value={successes / sessions}
        words={`${percent(successes / sessions)} of ${whole(sessions)}`}
      />
    );
  return (
    <Card title="Effect" aside={effect.data && <StateBadge state={effect.data.verdict} />}>
      <Loaded query={effect}>
        {({ summary, with: given, without, control }) => (
          <>
            <p className="muted small">{summary}</p>
            {given.sessions + without.sessions > 0 ? (
              <Facts
                facts={{
                  [control === 'advice' ? 'As guidance' : 'With it']: rate('success with', given),
                  [control === 'advice' ? 'As advice' : 'Without it']: rate('success without', without),
                }}
              />
            ) : (
              govern &&
              !note.pinned && (
                <Link className="small" to={links.to('/settings/mode')}>
                  A holdout measures it: see the settings
                </Link>
              )
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}
