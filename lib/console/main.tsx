import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { HashRouter } from 'react-router';
import { queryClient } from './api/queries.js';
import { App } from './app.js';
import { applyTheme, storedTheme } from './shell/theme.js';
import './styles/index.css';

applyTheme(storedTheme());

// Routes are in the fragment: they work under any base path, and keep users' ids out of a gateway's logs.
createRoot(document.getElementById('console') as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <HashRouter useTransitions={false}>
        <App />
      </HashRouter>
    </QueryClientProvider>
  </StrictMode>,
);
