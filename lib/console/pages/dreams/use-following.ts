import { useEffect, useRef } from 'react';
import { isUnderWay, POLL_MS } from '../../api/jobs.js';
import { refresh } from '../../api/queries.js';

/** Reads again while any of this work is under way. When it ends, all else on the screen may have changed too. */
export function useFollowing(
  work: readonly ({ readonly state: string } | undefined)[] | undefined,
  readAgain: (options: { cancelRefetch: boolean }) => unknown,
): void {
  const isBusy = work?.some(isUnderWay) ?? false;
  const wasBusy = useRef(false);
  useEffect(() => {
    if (wasBusy.current && !isBusy) void refresh();
    wasBusy.current = isBusy;
    const timer = isBusy ? setInterval(() => readAgain({ cancelRefetch: false }), POLL_MS) : undefined;
    return () => clearInterval(timer);
  }, [isBusy, readAgain]);
}
