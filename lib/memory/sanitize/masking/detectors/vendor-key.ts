import { type Detector, findAll, findingAt, findValues } from '../detector.js';
import { looksRandom } from '../secret-value.js';

/** Prefixes that announce a key. Lengths are left open: vendors change them, and logs cut keys short. */
const PREFIXES = [
  '[sr]k[-_]', // OpenAI, Anthropic, Stripe and their many imitators
  'gh[pousr]_|github_pat_|gl(?:pat|dt|rt|ptt)-|ATATT|ATBB', // code hosts
  'npm_|pypi-|rubygems_|dckr_pat_', // package registries
  'hf_|gsk_|r8_|xai-|pplx-|nvapi-|tvly-|pcsk_|lsv2_', // model hosts and their tools
  String.raw`AIza|GOCSPX-|ya29\.|ABSK`, // Google, Bedrock
  String.raw`do[opr]_v1_|dapi|hv[sb]\.|dp\.(?:pt|st)\.|sbp_|sb_secret_|nfp_|tskey-|glsa_|glc_`, // infrastructure
  'pscale_(?:tkn|pw|oauth)_|pul-|fo1_|fm[12]_|HRKU-|AKCp|cmVmdGtu|CCIPAT_|bkua_|sq[apu]_|napi_|vc[kp]_|dnkey-', // hosting and builds
  String.raw`1//0|[A-Za-z0-9]{14}\.atlasv1\.|NR(?:AK|II|IQ)-|LTAI`, // Google, Terraform, New Relic, Alibaba
  'xox[a-z]-|whsec_|sq0(?:atp|csp)-|xkeysib-|ntn_|secret_|sntry[su]_|PMAK-|figd_|AGE-SECRET-KEY-',
].join('|');

// A key may follow an escaped line break, whose `n` would otherwise hide the start of the word.
const WORD_START = String.raw`(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))`;
const PREFIXED_KEY = new RegExp(String.raw`${WORD_START}(?:${PREFIXES})([\w-]+)`, 'g');
const SHAPES = [
  '(?:AKIA|ASIA)[A-Z0-9]{16}', // AWS
  '(?:SK|key-)[0-9a-f]{32}', // Twilio, Mailgun
  String.raw`[0-9a-f]{32}-us\d{1,2}`, // Mailchimp
  String.raw`(?:bot)?\d{8,10}:AA[\w-]{32,34}`, // Telegram
  String.raw`[MNO][\w-]{23,27}\.[\w-]{6}\.(?=[a-zA-Z_-]{0,39}\d)[\w-]{27,40}`, // Discord
  String.raw`[\w~.-]{3}\dQ~[\w~.-]{31,34}`, // Microsoft Entra
  String.raw`pat[A-Za-z0-9]{14}\.[0-9a-f]{64}`, // Airtable
  'EAA[A-Za-z0-9]{90,400}(?![+/=])', // Meta
  String.raw`pat-(?:na|eu)\d-[0-9a-f-]{36}`, // HubSpot
];
const FIXED_SHAPE = new RegExp(`${WORD_START}(?:${SHAPES.join('|')})(?![A-Za-z0-9])`, 'g');
/** An AWS secret key has no prefix. Its key id, just before it, gives it away. */
const AWS_SECRET = /(?:AKIA|ASIA)[A-Z0-9]{16}[\s,;:|"']{1,6}([A-Za-z0-9/+]{40})(?![\w/+])/g;

/** With a prefix to vouch for it, a body need only be unlike a row of words. */
function isKeyBody(body: string): boolean {
  const mixesCases = body.length >= 24 && /[a-z][A-Z]/.test(body) && /[A-Z]{2}|\d[A-Za-z]/.test(body);
  return mixesCases || looksRandom(body) || /[A-Za-z0-9]{32}/.test(body);
}

export const vendorKey: Detector = {
  category: 'secret',
  hint: /[\w-]{18}/,
  find: (text) => [
    ...findAll(text, PREFIXED_KEY, ({ 0: key, 1: body = '', index }) =>
      isKeyBody(body) ? findingAt(index, key) : undefined,
    ),
    ...findAll(text, FIXED_SHAPE, ({ 0: key, index }) => findingAt(index, key)),
    ...findValues(text, AWS_SECRET),
  ],
};
