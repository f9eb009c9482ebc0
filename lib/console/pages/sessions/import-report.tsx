import type { ReactNode } from 'react';
import { SomniError } from '../../../client/error.js';
import { counted } from '../../../wording/phrases.js';
import type { Receipt } from '../../api/types.js';
import { Notice, problemWords } from '../../ui/states.js';

const SKIPS_SHOWN = 5;

export interface Import {
  readonly name: string;
  readonly receipts: readonly Receipt[];
  readonly error?: Error;
  readonly isDone?: boolean;
}

export function ImportReport({ name, receipts, error, isDone }: Import): ReactNode {
  const sum = (of: (receipt: Receipt) => number): number => receipts.reduce((total, receipt) => total + of(receipt), 0);
  const refused = (error instanceof SomniError && error.skipped) || [];
  const skipped = [...receipts.flatMap(({ skipped }) => skipped), ...refused];
  const accepted = sum(({ accepted }) => accepted);
  const sessions = sum(({ sessions }) => sessions);
  const duplicates = sum(({ duplicates }) => duplicates);
  const leftOut = sum(({ leftOut = {} }) => Object.values(leftOut).reduce((a, b) => a + b, 0));
  const sentences = [
    error && receipts.length === 0 && 'Nothing was imported.',
    receipts.length > 0 &&
      `${counted(accepted, 'new event')} from ${counted(sessions, 'session')}, read as ${receipts[0]?.format}.`,
    duplicates > 0 && `${counted(duplicates, 'event')} had been stored already.`,
    leftOut > 0 && `Left out ${counted(leftOut, 'part')} that no event can hold, such as images.`,
    skipped.length > 0 && `Skipped ${counted(skipped.length, 'log')}.`,
    error && refused.length === 0 && problemWords(error),
    !isDone && 'Importing…',
  ];
  const tone = error ? 'bad' : skipped.length > 0 ? 'warn' : isDone ? 'good' : 'plain';
  return (
    <Notice tone={tone}>
      <span className="strong">{name}:</span> {sentences.filter(Boolean).join(' ')}
      <ul>
        {skipped.slice(0, SKIPS_SHOWN).map(({ line, field, reason }) => (
          <li key={`${line} ${field} ${reason}`}>
            Line {line}: {reason}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
