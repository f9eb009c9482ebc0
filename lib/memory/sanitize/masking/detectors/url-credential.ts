import { type Detector, findAll, findingAt, findValues } from '../detector.js';
import { isStandIn, looksRandom } from '../secret-value.js';

// The password runs to the last `@`, since people leave that character unescaped.
const USER_INFO = /:\/\/([^\s/:@"'?#]{0,256})(?::([^\s/"'`]{1,1024}))?@(?=[\w[$\ufffc{])/g;
const WEBHOOK =
  /(?:hooks\.slack\.com\/(?:services|workflows|triggers)|discord(?:app)?\.com\/api\/webhooks|\.office\.com\/webhook(?:b2)?|hooks\.zapier\.com\/hooks\/catch)\/([\w/@-]{12,256})/g;

/** Masks only the credential: the scheme, host and database are what a note about the connection needs. */
export const urlCredential: Detector = {
  category: 'secret',
  hint: /:\/\//,
  find: (text) => [
    ...findAll(text, USER_INFO, ({ 1: user = '', 2: password, index }) => {
      const userStart = index + '://'.length;
      if (looksRandom(user) && !looksRandom(password ?? '')) return findingAt(userStart, user);
      return password === undefined || isStandIn(password)
        ? undefined
        : findingAt(userStart + user.length + 1, password);
    }),
    ...findValues(text, WEBHOOK),
  ],
};
