import type { ComponentType, ReactNode } from 'react';
import { Navigate, useParams } from 'react-router';
import { type Rights, useRights } from '../../access/rights.js';
import { useLinks } from '../../shell/links.js';
import { Page, Tabs } from '../../ui/page.js';
import { capitalized } from '../../ui/words.js';
import { Audit } from './audit.js';
import { Erasure } from './erasure.js';
import { Keys } from './keys.js';
import { BUDGETS, MODE, RETENTION } from './policy-fields.js';
import { PolicyForm } from './policy-form.js';

const TABS: readonly { name: string; needs?: keyof Rights; Content: ComponentType }[] = [
  { name: 'mode', Content: () => <PolicyForm {...MODE} /> },
  { name: 'budgets', Content: () => <PolicyForm {...BUDGETS} /> },
  { name: 'retention', Content: () => <PolicyForm {...RETENTION} /> },
  { name: 'keys', needs: 'manageKeys', Content: Keys },
  { name: 'erasure', needs: 'erase', Content: Erasure },
  { name: 'audit', needs: 'govern', Content: Audit },
];

export function SettingsPage(): ReactNode {
  const { tab = 'mode' } = useParams();
  const rights = useRights();
  const links = useLinks();
  const allowed = TABS.filter(({ needs }) => !needs || rights[needs]);
  const Content = allowed.find(({ name }) => name === tab)?.Content;
  if (!Content) return <Navigate to={links.to('/settings')} replace />;
  const tabs = allowed.map(({ name }) => ({
    name: capitalized(name),
    to: links.to(`/settings/${name}`),
    isPresent: name === tab,
  }));
  return (
    <Page
      title="Settings"
      about={
        rights.govern
          ? 'Keys belong to the tenant. The rest is of this space.'
          : 'This key can read the space’s policy. An admin can change it.'
      }
    >
      <Tabs label="Settings" tabs={tabs} />
      <Content />
    </Page>
  );
}
