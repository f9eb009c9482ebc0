import { z } from 'zod';

export const urlSetting = z.url({ protocol: /^https?$/, error: 'must be an http or https URL', abort: true });

/** `fetch` refuses a URL with credentials, and quotes it. */
export const serverUrlSetting = urlSetting.refine((url) => {
  const { username, password, search } = new URL(url);
  return !username && !password && !search;
}, 'must hold no user, password or query');

export const keySetting = z
  .string()
  .trim()
  .regex(/^[!-~]+$/, 'must be printable ASCII without spaces');
