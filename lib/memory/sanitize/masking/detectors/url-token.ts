import type { Detector } from '../detector.js';
import { findValues } from '../detector.js';
import { isHashOrUuid, looksRandom } from '../secret-value.js';

const PARAMETER =
  /[?&;](?:code|key|sig|hmac|ticket|sid|session|(?:j|php)?sess(?:ion)?_?id|(?:x-amz-|x-goog-|oauth_)?signature)=([\w.~%+/=-]{16,2048})/gi;

/** Names that say little elsewhere, and grant access in a URL: signed links, OAuth codes, sessions. */
export const urlToken: Detector = {
  category: 'secret',
  hint: /[?&;][\w-]{3,16}=/,
  find: (text) => findValues(text, PARAMETER).filter(({ identity }) => looksRandom(identity) || isHashOrUuid(identity)),
};
