import { useNavigate, useSearchParams } from 'react-router';

export type UrlState = Readonly<Record<string, string | undefined>>;
export type SetUrlState = (changes: UrlState) => void;

/** A view's filters and inputs live in its URL. An empty value is none. */
export function useUrlState(): [UrlState, SetUrlState] {
  const [params] = useSearchParams();
  const navigate = useNavigate();
  const set: SetUrlState = (changes) => {
    // Read afresh, as a field that waited for a pause in typing may hold an older render's.
    const next = new URLSearchParams(location.hash.split('?')[1]);
    for (const [name, value] of Object.entries(changes)) {
      if (value) next.set(name, value);
      else next.delete(name);
    }
    navigate({ search: next.toString() }, { replace: true });
  };
  return [Object.fromEntries([...params].filter(([, value]) => value)), set];
}
