import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { leadsElsewhere, pathOf } from '../../../client/http.js';
import { counted } from '../../../wording/phrases.js';
import { useRights } from '../../access/rights.js';
import { useList, useRead } from '../../api/queries.js';
import type { Session, ShownNote } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { useSpace } from '../../shell/space.js';
import { useUrlState } from '../../shell/url-state.js';
import { StateBadge } from '../../ui/badge.js';
import { Opener } from '../../ui/dialog.js';
import { Card, Facts, Page } from '../../ui/page.js';
import { Reason } from '../../ui/reason.js';
import { Empty, Loaded, Paged } from '../../ui/states.js';
import { Time } from '../../ui/time.js';
import { NoteList } from '../notes/note-list.js';
import { EraseDialog } from '../settings/erase-dialog.js';
import { Timeline } from './timeline.js';

const NOTES_A_PAGE = 100;

export function SessionPage(): ReactNode {
  const [{ session = '', user }] = useUrlState();
  const back = { name: 'Sessions', to: useLinks().back('/sessions') };
  if (!leadsElsewhere(session)) return <OpenSession session={session} user={user} back={back} />;
  return (
    <Page title="Session" back={back}>
      <Empty title="This session cannot be opened">
        Its id is empty, or dots alone. Send its log again under another.
      </Empty>
    </Page>
  );
}

interface OpenSessionProps {
  readonly session: string;
  readonly user?: string;
  readonly back: { readonly name: string; readonly to: string };
}

function OpenSession({ session, user, back }: OpenSessionProps): ReactNode {
  const { space } = useSpace();
  const { erase } = useRights();
  const navigate = useNavigate();
  const query = useRead<Session>(pathOf('sessions', session), { space, user });
  const notes = useList<ShownNote>(pathOf('sessions', session, 'notes'), { space, user, limit: NOTES_A_PAGE });
  const about = query.data && (
    <span className="meta">
      <StateBadge state={query.data.state} />
      <span>
        <Reason text={query.data.reason} />
      </span>
    </span>
  );
  const actions = erase && query.data && (
    <Opener
      label={
        <>
          <Trash2 />
          Erase
        </>
      }
    >
      {(props) => (
        <EraseDialog
          target={{ space, user, session }}
          onErased={() => navigate(back.to, { replace: true })}
          {...props}
        />
      )}
    </Opener>
  );
  return (
    <Page title={`Session ${session}`} about={about} back={back} actions={actions}>
      <Loaded query={query}>
        {(found) => (
          <div className="columns aside-first">
            <Timeline session={found} notes={notes.data} />
            <div className="stack sticky">
              <Card title="Notes that came of it" flush>
                <Paged
                  list={notes}
                  empty={
                    <p className="row muted">
                      {found.state === 'dreamed'
                        ? 'None. It taught nothing new.'
                        : 'None yet. Notes come when a dream has read it.'}
                    </p>
                  }
                >
                  {(items) => (
                    <div className="scrolls half">
                      <NoteList notes={items} />
                    </div>
                  )}
                </Paged>
              </Card>
              <Details session={found} />
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Details({ session }: { readonly session: Session }): ReactNode {
  const { user, startedAt, receivedAt, source, sensitivity, tags, conflicts } = session;
  const facts = {
    User: user,
    Started: startedAt && <Time at={startedAt} />,
    Received: <Time at={receivedAt} />,
    Source: source,
    Sensitivity: sensitivity !== 'normal' && sensitivity,
    Tags: tags.join(', '),
    Conflicts:
      conflicts.length > 0 && `${counted(conflicts.length, 'id')} came again with other content. The first stands.`,
  };
  return (
    <Card title="Details">
      <Facts facts={facts} />
    </Card>
  );
}
