import { expect, it } from 'vitest';
import { reviewLines } from '../../lib/cli/views/review.js';

it("shows a few of a trigger's known names in a review, and counts the rest", () => {
  const known = Array.from({ length: 300 }, (_, n) => `table_${n}`);
  const trigger = { tool: 'sql', when: [{ unknown: { after: ['from'], known } }] };
  const proposed = { id: 'n_1', kind: 'pitfall', text: 'That table is unknown.', trigger, evidence: [] };
  const review = {
    id: 'r_1',
    kind: 'change',
    state: 'pending',
    createdAt: '2026-03-02T09:00:00Z',
    events: [],
    next: null,
  };
  const shown = reviewLines({ ...review, changes: [{ type: 'add', proposed }] }, true)
    .flat()
    .join('');
  expect(shown).toContain('"table_7","… 292 more"]');
});
