import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { useLinks } from '../../shell/links.js';
import { useUrlState } from '../../shell/url-state.js';
import { Page, Tabs } from '../../ui/page.js';
import { UserFilter } from '../../ui/suggesting-inputs.js';
import { DigestView } from './digest-view.js';
import { GraphView } from './graph-view.js';

export function KnowledgePage(): ReactNode {
  const isGraph = useParams().tab === 'graph';
  const links = useLinks();
  const [{ user }] = useUrlState();
  const tabs = [
    { name: 'Digest', to: links.to('/knowledge', { user }), isPresent: !isGraph },
    { name: 'Graph', to: links.to('/knowledge/graph', { user }), isPresent: isGraph },
  ];
  const about = isGraph
    ? 'The things that notes name. Choose one to read its notes.'
    : 'The reference page for a system prompt. Name a user to add theirs.';
  return (
    <Page title="Knowledge" about={about} actions={<UserFilter />}>
      <Tabs label="View" tabs={tabs} />
      {isGraph ? <GraphView /> : <DigestView />}
    </Page>
  );
}
