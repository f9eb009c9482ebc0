import { type ReactNode, Suspense } from 'react';
import { Link, Navigate, Route, Routes, useLocation } from 'react-router';
import { useRights } from '../access/rights.js';
import { Page } from '../ui/page.js';
import { Empty, Skeleton } from '../ui/states.js';
import { FaultBoundary } from './fault-boundary.js';
import { useLinks } from './links.js';
import { SECTIONS, sectionsFor } from './sections.js';

export function PageRoutes(): ReactNode {
  const rights = useRights();
  const links = useLinks();
  const { pathname } = useLocation();
  const allowed = sectionsFor(rights);
  const home = links.to(allowed[0]?.path ?? '/notes');
  const deadEnd = (title: string, advice: string): ReactNode => (
    <Page title={title}>
      <Empty
        title={advice}
        action={
          <Link className="button" to={home}>
            Go to the first page
          </Link>
        }
      />
    </Page>
  );
  const needed = rights.review ? 'a key that is not tied to one user' : "a reviewer's key";
  return (
    <FaultBoundary key={pathname.split('/')[1]}>
      <Suspense fallback={<Skeleton />}>
        <Routes>
          <Route index element={<Navigate to={home} replace />} />
          {SECTIONS.flatMap((section) =>
            Object.entries(section.pages).map(([pattern, Content]) => (
              <Route
                key={section.path + pattern}
                path={section.path + pattern}
                element={
                  allowed.includes(section) ? (
                    <Content />
                  ) : (
                    deadEnd(section.name, `This page needs ${needed}. Sign out to use another.`)
                  )
                }
              />
            )),
          )}
          <Route path="*" element={deadEnd('No such page', 'The address may be cut short or mistyped.')} />
        </Routes>
      </Suspense>
    </FaultBoundary>
  );
}
