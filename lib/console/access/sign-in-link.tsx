import { type ReactNode, useEffect } from 'react';
import { useNavigate, useSearchParams } from 'react-router';
import { withQuery } from '../shell/links.js';
import { signIn } from './key.js';

/** Takes the key from the link that `somni serve` prints, and replaces the address that held it. */
export function SignInLink(): ReactNode {
  const [params] = useSearchParams();
  const navigate = useNavigate();
  useEffect(() => {
    const key = params.get('key');
    // It ends with the server's process, so other tabs may have it too.
    if (key && /^[!-~]+$/.test(key)) signIn(key, 'device');
    navigate(withQuery('/', { space: params.get('space') ?? undefined }), { replace: true });
  }, [params, navigate]);
  return null;
}
