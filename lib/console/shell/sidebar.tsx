import { LogOut, Monitor, MoonStar, Sun } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { NavLink, useLocation, useNavigate } from 'react-router';
import { details } from '../../wording/phrases.js';
import { signOut } from '../access/key.js';
import { useRights } from '../access/rights.js';
import type { SpaceSummary } from '../api/types.js';
import { reviewCount } from '../pages/review/review-words.js';
import { Brand } from './brand.js';
import { useLinks, withQuery } from './links.js';
import { sectionsFor } from './sections.js';
import { useSpace } from './space.js';
import { applyTheme, storedTheme, THEMES } from './theme.js';

const THEME_ICONS = { system: Monitor, light: Sun, dark: MoonStar };

export function Sidebar({ spaces }: { readonly spaces: readonly SpaceSummary[] }): ReactNode {
  const rights = useRights();
  const { role, author, user, tenant } = rights.caller;
  const links = useLinks();
  const { reviews } = useSpace();
  const nav = useRef<HTMLElement>(null);
  const section = useLocation().pathname.split('/')[1];
  const place = `${section} ${reviews}`;
  const navigate = useNavigate();
  // The view's address can name users and hold their words, and the next key may be another's.
  const leave = (): void => {
    signOut();
    navigate('/', { replace: true });
  };
  // On a phone the sections are one row, which scrolls.
  useEffect(() => {
    const link = place && nav.current?.querySelector<HTMLElement>('[aria-current]');
    if (link) nav.current?.scrollTo({ left: link.offsetLeft - (nav.current.clientWidth - link.clientWidth) / 2 });
  }, [place]);
  return (
    <header className="sidebar">
      <Brand />
      <SpacePicker spaces={spaces} section={section} />
      <nav aria-label="Sections" ref={nav}>
        {sectionsFor(rights).map(({ name, path, icon: Icon }) => (
          <NavLink key={path} to={links.to(path)}>
            <Icon />
            {name}
            {path === '/review' && reviews ? <span className="count">{reviewCount(reviews)}</span> : null}
          </NavLink>
        ))}
      </nav>
      <div className="account">
        <span className="muted small clip" title={author}>
          {details(role, author, user && `user ${user}`, tenant !== 'default' && tenant)}
        </span>
        <ThemeButton />
        <button type="button" className="button quiet icon" aria-label="Sign out" title="Sign out" onClick={leave}>
          <LogOut />
        </button>
      </div>
    </header>
  );
}

function SpacePicker({
  spaces,
  section,
}: {
  readonly spaces: readonly SpaceSummary[];
  readonly section?: string;
}): ReactNode {
  const present = useSpace();
  const { caller } = useRights();
  const navigate = useNavigate();
  const names = new Set([...spaces.map(({ space }) => space), ...(caller.spaces ?? []), present.space]);
  const waiting = new Map(spaces.map(({ space, reviews }) => [space, space === present.space ? 0 : reviews]));
  return (
    <label className="space-picker">
      <span className="muted small">Space</span>
      <select
        aria-label="Space"
        value={present.space}
        onChange={({ target }) => navigate(withQuery(`/${section}`, { space: target.value }))}
      >
        {[...names].map((name) => {
          const reviews = waiting.get(name);
          return (
            <option key={name} value={name}>
              {reviews ? `${name} (${reviewCount(reviews)} to review)` : name}
            </option>
          );
        })}
      </select>
    </label>
  );
}

function ThemeButton(): ReactNode {
  const [theme, setTheme] = useState(storedTheme);
  const next = THEMES[THEMES.indexOf(theme) + 1] ?? 'system';
  const Icon = THEME_ICONS[theme];
  const label = `Theme: ${theme}. Change to ${next}`;
  const change = (): void => {
    applyTheme(next);
    setTheme(next);
  };
  return (
    <button type="button" className="button quiet icon" aria-label={label} title={label} onClick={change}>
      <Icon />
    </button>
  );
}
