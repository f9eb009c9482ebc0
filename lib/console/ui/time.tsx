import type { ReactNode } from 'react';

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const DAY = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short' });
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });

/** In the reader's time zone, and no longer than it needs to be. */
export function momentOf(at: string): string {
  const time = new Date(at);
  return `${dayOf(time)}, ${CLOCK.format(time)}`;
}

function dayOf(time: Date): string {
  const day = new Date();
  if (time.toDateString() === day.toDateString()) return 'today';
  const isThisYear = time.getFullYear() === day.getFullYear();
  day.setDate(day.getDate() - 1);
  if (time.toDateString() === day.toDateString()) return 'yesterday';
  return (isThisYear ? DAY : DATE).format(time);
}

export function Time({ at, only }: { readonly at: string; readonly only?: 'day' | 'clock' }): ReactNode {
  const time = new Date(at);
  const words = only === 'day' ? dayOf(time) : only === 'clock' ? CLOCK.format(time) : momentOf(at);
  return (
    <time dateTime={at} title={at}>
      {words}
    </time>
  );
}
