import type { ReactNode } from 'react';
import { whole } from '../../wording/amounts.js';
import { useUrlState } from '../shell/url-state.js';
import { Field } from './fields.js';
import { useUrlField } from './filters.js';

const STEP = 64;
const MOST_BYTES = 25_600;

function within(budget: string | undefined, fallback: number): number {
  return /^\d+$/.test(budget ?? '') ? Math.min(MOST_BYTES, Math.max(STEP, Number(budget))) : fallback;
}

export function useBudget(fallback: number): number {
  return within(useUrlState()[0].budget, fallback);
}

export function BudgetField({ fallback }: { readonly fallback: number }): ReactNode {
  const { value, onChange } = useUrlField('budget');
  const bytes = within(value, fallback);
  return (
    <Field label={`Budget: ${whole(bytes)} bytes`}>
      <input type="range" min={STEP} max={MOST_BYTES} step={STEP} value={bytes} onChange={onChange} />
    </Field>
  );
}
