import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { KIND_HEADINGS } from '../../../wording/notes.js';
import { useList } from '../../api/queries.js';
import type { NoteStatus, ShownNote } from '../../api/types.js';
import { useSpace } from '../../shell/space.js';
import { useUrlState } from '../../shell/url-state.js';
import { Opener } from '../../ui/dialog.js';
import { listOf } from '../../ui/fields.js';
import { ChoiceFilter, ClearFilters, TextFilter } from '../../ui/filters.js';
import { Page } from '../../ui/page.js';
import { Empty, Paged } from '../../ui/states.js';
import { UserFilter } from '../../ui/suggesting-inputs.js';
import { NewNoteDialog } from './new-note-dialog.js';
import { NoteList } from './note-list.js';

const FILTERS = ['q', 'kind', 'status', 'user', 'tag'];
const NOTE_ID = /^n_[0-9a-f]{16}$/;
const STATUSES: Record<NoteStatus | '' | 'all', string> = {
  '': 'In use',
  verified: 'Verified',
  hypothesis: 'Hypothesis',
  disputed: 'Disputed',
  superseded: 'Superseded',
  expired: 'Expired',
  quarantined: 'Quarantined',
  revoked: 'Revoked',
  all: 'Any status',
};

export function NotesPage(): ReactNode {
  const { space } = useSpace();
  const [url] = useUrlState();
  const { kind, status, user } = url;
  const words = url.q?.trim() || undefined;
  const search = words && NOTE_ID.test(words) ? { id: words } : { q: words };
  const notes = useList<ShownNote>('/v1/notes', { space, ...search, kind, status, user, tag: listOf(url.tag) });
  const empty = FILTERS.some((name) => url[name]) ? (
    <Empty title="No note matches" action={<ClearFilters names={FILTERS} />}>
      {words && 'A search finds only notes that are in use. To see others, choose a status with no search.'}
    </Empty>
  ) : (
    <Empty title="No notes in use">
      Dreams make notes from your agent’s sessions. You can also write one yourself.
    </Empty>
  );
  const write = (
    <Opener
      label={
        <>
          <Plus />
          New note
        </>
      }
    >
      {(props) => <NewNoteDialog {...props} />}
    </Opener>
  );
  return (
    <Page
      title="Notes"
      about={words ? 'The best matches, best first.' : 'What the agent has learned, newest first.'}
      actions={write}
    >
      <search className="filters">
        <TextFilter name="q" label="Search notes" className="wide" maxLength={2000} />
        <ChoiceFilter name="kind" label="Kind" names={{ '': 'Any kind', ...KIND_HEADINGS }} />
        <ChoiceFilter name="status" label="Status" names={STATUSES} />
        <UserFilter />
        <TextFilter name="tag" label="Tag" />
      </search>
      <div className="card">
        <Paged list={notes} empty={empty}>
          {(items) => <NoteList notes={items} />}
        </Paged>
      </div>
    </Page>
  );
}
