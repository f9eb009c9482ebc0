import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { createContext, useContext } from 'react';
import { request } from '../api/request.js';
import type { Page, SpaceSummary } from '../api/types.js';

export const MOST_SPACES = 1000;
const REFRESH_MS = 30_000;

/** It has no counts while the list of spaces lacks it. */
type PresentSpace = Pick<SpaceSummary, 'space'> & Partial<SpaceSummary>;

export const SpaceContext = createContext<PresentSpace>({ space: 'default' });

/** The space in the URL, with what waits in it. */
export function useSpace(): PresentSpace {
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
