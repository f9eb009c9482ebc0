import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { counted } from '../../../wording/phrases.js';
import { useRead } from '../../api/queries.js';
import type { Graph, Page, ShownNote } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { useSpace } from '../../shell/space.js';
import { useUrlState } from '../../shell/url-state.js';
import { ClearFilters, TextFilter } from '../../ui/filters.js';
import { Card } from '../../ui/page.js';
import { Empty, Loaded } from '../../ui/states.js';
import { NoteList } from '../notes/note-list.js';
import { GraphDrawing } from './graph-drawing.js';

const MOST_ENTITIES = 60;
const NOTES_SHOWN = 30;

export function GraphView(): ReactNode {
  const { space } = useSpace();
  const [url] = useUrlState();
  const { user } = url;
  const entity = url.entity?.trim() || undefined;
  const links = useLinks();
  const query = useRead<Graph>(
    '/v1/graph',
    { space, user, entity, limit: MOST_ENTITIES },
    { placeholderData: keepPreviousData },
  );
  const linkTo = (name?: string): string => links.to('/knowledge/graph', { user, entity: name });
  // The entity that was asked for comes first.
  const centre = entity && !query.isPlaceholderData ? query.data?.entities[0] : undefined;
  const empty = entity ? (
    <Empty title="No note in use names it" action={<ClearFilters names={['entity']} />}>
      The name must match in full.
    </Empty>
  ) : (
    <Empty title="No entities yet">
      They appear when notes name tools, tables, people or other things. Dream over more sessions.
    </Empty>
  );
  const aside = (
    <>
      {entity && <Link to={linkTo()}>Whole graph</Link>}
      <TextFilter name="entity" label="Entity" maxLength={200} />
    </>
  );
  return (
    <div className="columns" aria-busy={query.isPlaceholderData}>
      <Card title="Graph" aside={aside} flush>
        <Loaded query={query}>
          {(graph) =>
            graph.entities.length > 0 ? <GraphDrawing graph={graph} centre={centre?.name} linkTo={linkTo} /> : empty
          }
        </Loaded>
      </Card>
      {centre ? (
        <EntityNotes entity={centre} />
      ) : (
        query.data && query.data.entities.length > 0 && <EntityList graph={query.data} linkTo={linkTo} />
      )}
    </div>
  );
}

function EntityList({ graph, linkTo }: { readonly graph: Graph; linkTo(name: string): string }): ReactNode {
  return (
    <Card title="Most often named" aside={graph.truncated && 'In the latest notes'} flush>
      <ul className="scrolls tall">
        {graph.entities.map(({ name, notes }) => (
          <li key={name} className="row spread">
            <Link className="row-link clip" to={linkTo(name)}>
              {name}
            </Link>
            <span className="muted small">{counted(notes.length, 'note')}</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function EntityNotes({ entity: { name, notes: ids } }: { readonly entity: Graph['entities'][number] }): ReactNode {
  const { space } = useSpace();
  const [{ user }] = useUrlState();
  const links = useLinks();
  const notes = useRead<Page<ShownNote>>('/v1/notes', { space, user, id: ids.slice(0, NOTES_SHOWN) });
  return (
    <Card
      title={`Notes about ${name}`}
      aside={
        <Link to={links.to('/notes', { q: name, user })}>
          {ids.length > NOTES_SHOWN ? 'Search for more' : 'Search'}
        </Link>
      }
      flush
    >
      <div className="scrolls tall">
        <Loaded query={notes}>{({ items }) => <NoteList notes={items} />}</Loaded>
      </div>
    </Card>
  );
}
