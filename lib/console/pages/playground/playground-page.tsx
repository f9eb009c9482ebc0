import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { useLinks } from '../../shell/links.js';
import { useUrlState } from '../../shell/url-state.js';
import { Page, Tabs } from '../../ui/page.js';
import { CallTrial } from './call-trial.js';
import { TaskTrial } from './task-trial.js';

export function PlaygroundPage(): ReactNode {
  const isCall = useParams().tab === 'call';
  const links = useLinks();
  const [url] = useUrlState();
  const tabs = [
    { name: 'Task', to: links.to('/playground', url), isPresent: !isCall },
    { name: 'Tool call', to: links.to('/playground/call', url), isPresent: isCall },
  ];
  return (
    <Page title="Playground" about="Exactly what the agent would be given. Nothing here counts as use.">
      <Tabs label="What to try" tabs={tabs} />
      {isCall ? <CallTrial /> : <TaskTrial />}
    </Page>
  );
}
