import {
  FlaskConical,
  Inbox,
  LayoutDashboard,
  type LucideIcon,
  MessagesSquare,
  Moon,
  NotebookText,
  Settings,
  Waypoints,
} from 'lucide-react';
import { type ComponentType, lazy } from 'react';
import type { Rights } from '../access/rights.js';
import { DreamPage } from '../pages/dreams/dream-page.js';
import { DreamsPage } from '../pages/dreams/dreams-page.js';
import { NotePage } from '../pages/notes/note-page.js';
import { NotesPage } from '../pages/notes/notes-page.js';
import { OverviewPage } from '../pages/overview/overview-page.js';
import { PlaygroundPage } from '../pages/playground/playground-page.js';
import { ReviewPage } from '../pages/review/review-page.js';
import { SessionPage } from '../pages/sessions/session-page.js';
import { SessionsPage } from '../pages/sessions/sessions-page.js';
import { SettingsPage } from '../pages/settings/settings-page.js';

const KnowledgePage = lazy(async () => ({
  default: (await import('../pages/knowledge/knowledge-page.js')).KnowledgePage,
}));

export interface Section {
  readonly name: string;
  readonly path: string;
  readonly icon: LucideIcon;
  readonly needs?: Exclude<keyof Rights, 'caller'>;
  /** By the pattern that follows `path`. */
  readonly pages: Readonly<Record<string, ComponentType>>;
}

export const SECTIONS: readonly Section[] = [
  { name: 'Overview', path: '/overview', icon: LayoutDashboard, needs: 'oversee', pages: { '': OverviewPage } },
  { name: 'Dreams', path: '/dreams', icon: Moon, needs: 'oversee', pages: { '': DreamsPage, '/:id': DreamPage } },
  { name: 'Review', path: '/review', icon: Inbox, needs: 'review', pages: { '/:id?': ReviewPage } },
  { name: 'Notes', path: '/notes', icon: NotebookText, pages: { '': NotesPage, '/:id': NotePage } },
  {
    name: 'Sessions',
    path: '/sessions',
    icon: MessagesSquare,
    needs: 'review',
    pages: { '': SessionsPage, '/view': SessionPage },
  },
  { name: 'Playground', path: '/playground', icon: FlaskConical, pages: { '/:tab?': PlaygroundPage } },
  { name: 'Knowledge', path: '/knowledge', icon: Waypoints, pages: { '/:tab?': KnowledgePage } },
  { name: 'Settings', path: '/settings', icon: Settings, needs: 'review', pages: { '/:tab?': SettingsPage } },
];

export function sectionsFor(rights: Rights): Section[] {
  return SECTIONS.filter(({ needs }) => !needs || rights[needs]);
}
