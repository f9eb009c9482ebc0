import { ChevronLeft } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { Link } from 'react-router';

interface PageProps {
  readonly title: string;
  readonly about?: ReactNode;
  readonly back?: { readonly name: string; readonly to: string };
  readonly actions?: ReactNode;
  readonly children: ReactNode;
}

export function Page({ title, about, back, actions, children }: PageProps): ReactNode {
  return (
    <div className="page">
      <title>{`${title} · Somni`}</title>
      <div className="page-head">
        <div>
          {back && (
            <Link className="back" to={back.to}>
              <ChevronLeft />
              {back.name}
            </Link>
          )}
          <h1>{title}</h1>
          {about && <div className="muted">{about}</div>}
        </div>
        {actions && <div className="actions">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

interface CardProps {
  readonly title: string;
  readonly aside?: ReactNode;
  /** Its content reaches the edges, as rows do. */
  readonly flush?: boolean;
  readonly children: ReactNode;
}

export function Card({ title, aside, flush, children }: CardProps): ReactNode {
  const id = useId();
  return (
    <section className="card" aria-labelledby={id}>
      <div className="card-head">
        <h2 id={id}>{title}</h2>
        {aside && <div className="meta">{aside}</div>}
      </div>
      <div className={flush ? 'card-rows' : 'card-body stack'}>{children}</div>
    </section>
  );
}

export interface Tab {
  readonly name: string;
  readonly to: string;
  readonly isPresent: boolean;
}

export function Tabs({ label, tabs }: { readonly label: string; readonly tabs: readonly Tab[] }): ReactNode {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map(({ name, to, isPresent }) => (
        <Link key={name} to={to} aria-current={isPresent ? 'page' : undefined}>
          {name}
        </Link>
      ))}
    </nav>
  );
}

/** Names beside their values, or with `figures` above them. An absent value is left out. */
export function Facts({
  facts,
  figures,
}: {
  readonly facts: Readonly<Record<string, ReactNode>>;
  readonly figures?: boolean;
}): ReactNode {
  return (
    <dl className={figures ? 'figures' : 'facts'}>
      {Object.entries(facts).map(([name, value]) =>
        value || value === 0 ? (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ) : null,
      )}
    </dl>
  );
}
