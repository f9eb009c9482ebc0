import {
  QueryClient,
  type UseInfiniteQueryResult,
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from '@tanstack/react-query';
import { request } from './request.js';
import type { Page } from './types.js';

const PAGE_SIZE = 50;
/** A filter that matches little can give empty pages before the end. */
const EMPTY_PAGES_SKIPPED = 25;

export const queryClient = new QueryClient({
  defaultOptions: {
    // The audit records each read of evidence, so nothing is read again unasked.
    // The server may be on this very machine, so being offline is no reason to wait.
    queries: {
      retry: false,
      staleTime: 5000,
      refetchOnWindowFocus: false,
      refetchOnReconnect: false,
      networkMode: 'always',
    },
    mutations: { networkMode: 'always' },
  },
});

export type ListResult<Item> = UseInfiniteQueryResult<Item[]>;

type ReadOptions<Result> = Omit<UseQueryOptions<Result>, 'queryKey' | 'queryFn'>;

export function useRead<Result>(
  path: string,
  query: object = {},
  options: ReadOptions<Result> = {},
): UseQueryResult<Result> {
  return useQuery({
    queryKey: ['read', path, query],
    queryFn: () => request<Result>('GET', path, { query }),
    ...options,
  });
}

export function useList<Item>(path: string, query: object = {}, { enabled = true } = {}): ListResult<Item> {
  return useInfiniteQuery({
    queryKey: ['list', path, query],
    queryFn: ({ pageParam }) => readPage<Item>(path, { limit: PAGE_SIZE, ...query }, pageParam),
    initialPageParam: null as string | null,
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    enabled,
  });
}

async function readPage<Item>(path: string, query: object, cursor: string | null): Promise<Page<Item>> {
  let page = await request<Page<Item>>('GET', path, { query: { ...query, cursor } });
  for (let skipped = 0; page.items.length === 0 && page.next && skipped < EMPTY_PAGES_SKIPPED; skipped++) {
    page = await request('GET', path, { query: { ...query, cursor: page.next } });
  }
  return page;
}

/** Reads again what is on the screen, and drops the rest, so that no view ever shows what was just erased. */
export function refresh(): Promise<void> {
  queryClient.removeQueries({ type: 'inactive' });
  return queryClient.invalidateQueries();
}

/** A change on the server. One that fails may be partly done, or may have met a newer version, so both refresh. */
export function useChange<Input = void, Result = unknown>(
  change: (input: Input) => Promise<Result>,
): UseMutationResult<Result, Error, Input> {
  return useMutation({ mutationFn: change, onSettled: () => void refresh() });
}
