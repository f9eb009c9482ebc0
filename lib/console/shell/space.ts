import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { createContext, useContext } from 'react';
import { request } from '../api/request.js';
import type { Page, SpaceSummary } from '../api/types.js';

const MOST_SPACES = 1000;
const REFRESH_MS = 30_000;

export const SpaceContext = createContext<SpaceSummary>({ space: 'default', pending: 0 });

/** The space in the URL, with what waits in it. */
export function useSpace(): SpaceSummary {
  return useContext(SpaceContext);
}

export function useSpaces(): UseQueryResult<SpaceSummary[]> {
  return useQuery({
    queryKey: ['spaces'],
    queryFn: readSpaces,
    refetchInterval: REFRESH_MS,
    refetchOnWindowFocus: true,
  });
}

export async function readSpaces(): Promise<SpaceSummary[]> {
  const { items } = await request<Page<SpaceSummary>>('GET', '/v1/spaces', { query: { limit: MOST_SPACES } });
  return items.toSorted((a, b) => a.space.localeCompare(b.space));
}
