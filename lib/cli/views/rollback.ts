import type { Job } from '../../memory/govern/jobs/job.js';
import type { ShownOutcome } from '../../memory/govern/undo/rollback-report.js';
import { details } from '../../wording/phrases.js';
import { hanging, type Line, type Style, styled } from '../terminal.js';

const SIGNS: Record<ShownOutcome['outcome'], [string, Style]> = {
  conflict: ['! conflict', 'red'],
  restored: ['~ restored', 'green'],
  taken_out: ['- taken out', 'yellow'],
  unchanged: ['= unchanged', 'dim'],
};
const LEAD_WIDTH = 13;

export function rollbackLines(dream: string, job: Job, outcomes: readonly ShownOutcome[]): Line[] {
  return [
    [styled('bold', `Rollback of ${dream}`), styled('dim', `  ${details(job.id, job.state)}`)],
    job.summary,
    ...(outcomes.length > 0 ? ['', ...outcomes.flatMap(outcomeLines)] : []),
  ];
}

function outcomeLines({ note, outcome, reason, now }: ShownOutcome): Line[] {
  const [sign, style] = SIGNS[outcome];
  const text = now?.user === undefined ? now?.text : `${now.text} (user ${now.user})`;
  return [
    ...hanging(styled(style, sign.padEnd(LEAD_WIDTH)), text ?? '(deleted)'),
    styled('dim', ' '.repeat(LEAD_WIDTH) + details(note, reason)),
  ];
}
