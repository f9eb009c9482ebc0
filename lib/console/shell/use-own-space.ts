import { useEffect } from 'react';
import { useUrlState } from './url-state.js';

/** A note, a dream or a review is found by its id alone. This moves the console to its space, for the links around it. */
export function useOwnSpace(space: string | undefined): void {
  const [url, setUrl] = useUrlState();
  useEffect(() => {
    if (space !== undefined && space !== url.space) setUrl({ space });
  });
}
