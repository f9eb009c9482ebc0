import { type ReactNode, useMemo, useState } from 'react';
import { whole } from '../../../wording/amounts.js';
import { counted } from '../../../wording/phrases.js';
import type { Session, ShownNote } from '../../api/types.js';
import { useUrlState } from '../../shell/url-state.js';
import { ChoiceFilter, ClearFilters } from '../../ui/filters.js';
import { Card } from '../../ui/page.js';
import { Empty, Notice } from '../../ui/states.js';
import { type Entry, entriesOf } from './entries.js';
import { EventRow } from './event-row.js';

/** A session can hold many thousands of events, so only those around the one that was asked for are drawn. */
const STRETCH = 100;

const FILTERS: readonly { name: string; label: string; keeps(entry: Entry): boolean }[] = [
  { name: '', label: 'All events', keeps: () => true },
  { name: 'cited', label: 'Cited', keeps: ({ citations }) => citations.length > 0 },
  { name: 'errors', label: 'Errors', keeps: ({ isError }) => isError },
  { name: 'masked', label: 'Masked', keeps: ({ isMasked }) => isMasked },
  { name: 'quarantined', label: 'Quarantined', keeps: ({ event }) => Boolean(event.quarantined) },
];

export function Timeline({
  session,
  notes,
}: {
  readonly session: Session;
  readonly notes?: readonly ShownNote[];
}): ReactNode {
  const [{ show, event: target }] = useUrlState();
  const entries = useMemo(() => entriesOf(session, notes ?? []), [session, notes]);
  const names = Object.fromEntries(
    FILTERS.map(({ name, label, keeps }) => [name, `${label} (${whole(entries.filter(keeps).length)})`]),
  );
  const kept = entries.filter((entry) => FILTERS.find(({ name }) => name === show)?.keeps(entry) ?? true);
  const empty = show ? (
    <Empty title="No such event in this session" action={<ClearFilters names={['show']} />} />
  ) : (
    <Empty title="No events to show">{session.reason}</Empty>
  );
  return (
    <Card title="Timeline" aside={<ChoiceFilter name="show" label="Events to show" names={names} />} flush>
      {target && !entries.some(({ event }) => event.id === target) && (
        <Notice tone="warn">The quoted event is no longer in this session.</Notice>
      )}
      {kept.length > 0 ? (
        <Stretch key={JSON.stringify([session.session, show, target])} entries={kept} target={target} />
      ) : (
        empty
      )}
    </Card>
  );
}

function Stretch({ entries, target }: { readonly entries: readonly Entry[]; readonly target?: string }): ReactNode {
  const place = entries.findIndex(({ event }) => event.id === target);
  const [start, setStart] = useState(place > STRETCH ? place - STRETCH / 2 : 0);
  const [end, setEnd] = useState(Math.max(0, place) + STRETCH);
  return (
    <>
      {start > 0 && (
        <button type="button" className="more" onClick={() => setStart(Math.max(0, start - STRETCH))}>
          {counted(start, 'earlier event')}: show more
        </button>
      )}
      <ol className="timeline">
        {entries.slice(start, end).map((entry, n) => (
          <EventRow
            key={entry.event.id}
            entry={entry}
            isTarget={entry.event.id === target}
            previousAt={n > 0 ? entries[start + n - 1]?.event.at : undefined}
          />
        ))}
      </ol>
      {end < entries.length && (
        <button type="button" className="more" onClick={() => setEnd(end + STRETCH)}>
          {counted(entries.length - end, 'later event')}: show more
        </button>
      )}
    </>
  );
}
