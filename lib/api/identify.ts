import { SomniError } from '../memory/errors.js';
import type { Principal } from '../memory/govern/access.js';
import { authenticate } from '../memory/govern/keys/keys.js';
import type { ApiOptions } from './api.js';
import { createTokenCheck, looksLikeToken } from './oidc/tokens.js';

/** A server puts the admin key in the place of a sign-in link's token that it accepts, before the API sees it. */
export const LINK_TOKEN_PREFIX = 'somni_link_';
const LINK_REFUSED =
  "A sign-in link works only on the server's own machine, and only until that server stops. Sign in with a key.";

export function bearerOf(header = ''): string | undefined {
  return /^Bearer +(\S.*)$/i.exec(header)?.[1];
}

/** Gives a function from a request's `Authorization` header to its caller. */
export function createIdentify({ memory, adminKey, oidc }: ApiOptions): (header?: string) => Promise<Principal> {
  const checkToken = oidc && createTokenCheck(oidc, memory);
  return async (header) => {
    const secret = bearerOf(header);
    if (!secret) throw new SomniError('unauthorized', 'Send a key as `Authorization: Bearer KEY`.');
    if (checkToken && looksLikeToken(secret)) return checkToken(secret);
    const rootSecret = typeof adminKey === 'string' ? adminKey : await adminKey();
    if (secret.startsWith(LINK_TOKEN_PREFIX) && !rootSecret.startsWith(LINK_TOKEN_PREFIX)) {
      throw new SomniError('unauthorized', LINK_REFUSED);
    }
    return authenticate(memory, secret, rootSecret);
  };
}
