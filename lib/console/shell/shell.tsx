import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { Navigate, useLocation, useNavigationType } from 'react-router';
import { useRights } from '../access/rights.js';
import { Loaded } from '../ui/states.js';
import { Toasts } from '../ui/toast.js';
import { withQuery } from './links.js';
import { PageRoutes } from './page-routes.js';
import { Sidebar } from './sidebar.js';
import { SpaceContext, useSpaces } from './space.js';
import { SpaceNotice } from './space-notice.js';
import { lastSpace, rememberSpace, rememberView } from './trail.js';
import { useUrlState } from './url-state.js';

export function Shell(): ReactNode {
  const { caller } = useRights();
  const [url] = useUrlState();
  const { pathname, search } = useLocation();
  const spaces = useSpaces();
  const main = useRef<HTMLElement>(null);
  const wentBack = useNavigationType() === 'POP';
  const known = spaces.data ?? [];
  const usual = known.find(({ space }) => space === lastSpace()) ?? known[0];
  const space = url.space ?? usual?.space ?? caller.spaces?.[0] ?? 'default';

  useEffect(() => {
    if (url.space) rememberSpace(url.space);
  }, [url.space]);
  useEffect(() => rememberView(pathname, space, search), [pathname, space, search]);
  // Another page starts at the top. Another filter, or a step back, keeps its place.
  const startAtTop = useEffectEvent(() => {
    if (!wentBack) scrollTo(0, 0);
    // The link that was followed has gone with its page.
    if (document.activeElement === document.body) main.current?.focus({ preventScroll: true });
  });
  useEffect(() => {
    if (pathname) startAtTop();
  }, [pathname]);

  // Every URL names its space, so that it means the same to whoever is sent it.
  const page = url.space ? (
    <>
      <SpaceNotice />
      {(caller.spaces?.includes(space) ?? true) && <PageRoutes key={space} />}
    </>
  ) : (
    <Navigate to={withQuery(pathname, { ...url, space })} replace />
  );
  return (
    <SpaceContext value={known.find((summary) => summary.space === space) ?? { space }}>
      <div className="shell">
        <button type="button" className="button skip" onClick={() => main.current?.focus()}>
          Skip to the page
        </button>
        <Sidebar spaces={known} />
        <main className="content" ref={main} tabIndex={-1}>
          {url.space || spaces.data ? page : <Loaded query={spaces}>{() => null}</Loaded>}
        </main>
        <Toasts />
      </div>
    </SpaceContext>
  );
}
