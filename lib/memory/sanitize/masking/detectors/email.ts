import { type Detector, type Finding, findAll, findingAt, textBefore } from '../detector.js';

// Starts at the `@` and looks back, which is far cheaper than trying every word as a local part.
const EMAIL =
  /(?:@|%40)(?<=([\p{sc=Latin}\d_][\p{sc=Latin}\d._+'-]{0,63})(?:@|%40))((?:[\p{sc=Latin}\d-]{1,63}\.){1,8}[a-z]{2,24})(?![a-z\d])/giu;
/** Only for scripts that put spaces between words: elsewhere an address cannot be told from the sentence around it. */
const OTHER_SCRIPT =
  /@(?<=([\p{sc=Cyrillic}\p{sc=Greek}\w][\p{sc=Cyrillic}\p{sc=Greek}\w.+-]{0,63})@)((?:[\p{sc=Cyrillic}\p{sc=Greek}\w-]{1,63}\.){1,8}[\p{sc=Cyrillic}\p{sc=Greek}a-z]{2,24})/giu;
const HAS_OTHER_SCRIPT = /[\p{sc=Cyrillic}\p{sc=Greek}]/u;
const FILE_NAME = /\.(?:png|jpe?g|gif|svg|webp|[cm]?[jt]sx?|json|css|html|ya?ml|txt|tgz|patch|service|socket|timer)$/i;
const VERSION = /^v?\d+\.\d+\./;
const REMOTE_PATH = /^:(?:[/~]|[\w.-]+\/|\d{2,5}\b)/;
const LOGIN_BEFORE = /(?::\/\/(?:[^\s/]*:\ufffc*)?|\b(?:ssh|sftp)(?: -\w(?: \S+)?)* )$/;

function emailAt(match: RegExpExecArray): Finding | undefined {
  const [tail, written = '', domain = ''] = match;
  const text = match.input;
  const local = withoutLeadIn(written, text[match.index - written.length - 1]);
  const start = match.index - local.length;
  const end = match.index + tail.length;
  if (local === '' || local === 'git' || FILE_NAME.test(domain) || VERSION.test(domain)) return undefined;
  if (REMOTE_PATH.test(text.slice(end, end + 40))) return undefined;
  if (LOGIN_BEFORE.test(textBefore(text, start, 80))) return undefined;
  return findingAt(start, local + tail, `${local}@${domain}`.toLowerCase());
}

/** Drops what only touches the address: the end of an escape (`\n`, `%20`), or a string's prefix (`N'`). */
function withoutLeadIn(local: string, previous: string | undefined): string {
  if (previous === '\\') return local.replace(/^[nrt]/, '');
  if (previous === '%') return local.replace(/^[0-9a-f]{2}/i, '');
  return local.replace(/^[bfruEN]'/, '');
}

export const email: Detector = {
  category: 'email',
  hint: /@|%40/,
  find: (text) => [
    ...findAll(text, OTHER_SCRIPT, (match) => (HAS_OTHER_SCRIPT.test(match.join('')) ? emailAt(match) : undefined)),
    ...findAll(text, EMAIL, emailAt),
  ],
};
