import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { SignInLink } from './access/sign-in-link.js';
import { SignedIn } from './access/signed-in.js';
import { Shell } from './shell/shell.js';

export function App(): ReactNode {
  return (
    <Routes>
      <Route path="sign-in" element={<SignInLink />} />
      <Route
        path="*"
        element={
          <SignedIn>
            <Shell />
          </SignedIn>
        }
      />
    </Routes>
  );
}
