import type { ReactNode } from 'react';
import { SomniError } from '../../client/error.js';
import type { ListResult } from '../api/queries.js';
import type { Tone } from './badge.js';

const ADVICE: Readonly<Record<string, string>> = {
  unreachable: 'Check that the server is running, and try again.',
  timeout: 'It may be busy. Try again in a moment.',
  bad_answer: 'Something between you and the server may be down.',
  forbidden: 'Choose another space, or sign in with another key.',
  not_found: 'It may have been erased or have expired, or be out of this key’s reach.',
  rate_limited: 'Wait a moment, and try again.',
};

/** What went wrong, and what to do next. */
export function problemWords(error: Error): string {
  const code = error instanceof SomniError ? error.code : '';
  const said = code === 'unreachable' ? 'Somni does not answer' : error.message.replace(/\.$/, '');
  return `${said}. ${ADVICE[code] ?? ''}`.trim();
}

export function Notice({
  tone = 'plain',
  action,
  children,
}: {
  readonly tone?: Tone;
  readonly action?: ReactNode;
  readonly children: ReactNode;
}): ReactNode {
  return (
    <div className={`notice ${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      <div>{children}</div>
      {action}
    </div>
  );
}

export function Problem({ error, retry }: { readonly error: Error | null; readonly retry?: () => unknown }): ReactNode {
  const again = retry && (
    <button type="button" className="button" onClick={() => retry()}>
      Try again
    </button>
  );
  return (
    error && (
      <Notice tone="bad" action={again}>
        {problemWords(error)}
      </Notice>
    )
  );
}

export function Empty({
  title,
  action,
  children,
}: {
  readonly title: string;
  readonly action?: ReactNode;
  readonly children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <p className="strong">{title}</p>
      {children && <p className="muted">{children}</p>}
      {action}
    </div>
  );
}

export function Skeleton(): ReactNode {
  return (
    <div className="skeleton" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

interface Answer<Data> {
  readonly data: Data | undefined;
  readonly error: Error | null;
  refetch(): unknown;
}

/** An answer, once it is there. What was read earlier stays through an outage, but not through a refusal. */
export function Loaded<Data>({
  query,
  children,
}: {
  readonly query: Answer<Data>;
  readonly children: (data: Data) => ReactNode;
}): ReactNode {
  const { data, error, refetch } = query;
  if (!error && data === undefined) return <Skeleton />;
  const mayPass = error instanceof SomniError && error.retryable;
  return (
    <>
      <Problem error={error} retry={mayPass ? refetch : undefined} />
      {data !== undefined && (!error || mayPass) && children(data)}
    </>
  );
}

interface PagedProps<Item> {
  readonly list: ListResult<Item>;
  readonly empty: ReactNode;
  readonly children: (items: Item[]) => ReactNode;
}

export function Paged<Item>({ list, empty, children }: PagedProps<Item>): ReactNode {
  return (
    <Loaded query={list}>
      {(items) => (
        <>
          {items.length > 0 ? children(items) : !list.hasNextPage && empty}
          {list.hasNextPage && (
            <button
              type="button"
              className="more"
              disabled={list.isFetchingNextPage}
              onClick={() => list.fetchNextPage()}
            >
              {list.isFetchingNextPage
                ? 'Loading…'
                : items.length > 0
                  ? 'Show more'
                  : 'None among the latest. Look further back'}
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}
