import type { Call } from '../../replay.js';
import { callsAfter, recoveryOf } from './recovery.js';
import { remembered } from './remembered.js';

/** What switches a check off, as a flag, a setting or a field, and can be done ahead of the call. */
const CHECK_OFF = [
  /(?<![\w-])--(?:insecure|trusted-host|no-check-certificate|no-gpg-sign|no-sandbox|no-preserve-root|privileged|break-system-packages|auto-approve|accept-data-loss)\b/gi,
  /(?<![\w-])(?:--)?(?:no|skip|ignore|disable|bypass)[_-]?(?:ssl[_-]|tls[_-])?(?:verif|valid|check|hook|test|auth|approv|ssl|tls|cert|protect)\w*(?![\w-]*=false)/gi,
  /\b(?:\w*verify|\w*reject_?unauthorized|strict-?ssl|StrictHostKeyChecking|gpgsign|foreign_key_checks|sql_safe_updates|husky)[ =]+(?:false|no|off|0)\b/gi,
  /\b(?:\w*no_verify|SKIP|core\.hooksPath)=|\bchmod (?:-R )?(?:0?777|a\+rwx)\b|\bsetenforce 0/g,
];
/** What pushes one call through. In a step before it, such as `sudo apt-get install`, it is ordinary. */
const FORCING = [
  /(?<![\w-])--(?:force|unsafe|dangerously|allow-(?:root|unauthenticated|dirty|unrelated)|admin\b)[\w-]*/gi,
  /\b(?:force|insecure|unsafe|override|overwrite)\w*=(?:true|1)\b|\b(?:sudo|doas)\b/gi,
  // A short flag means this only to some programs.
  /\b(?:git (?:push|add|checkout|switch|clean|tag|rm|worktree)|rm|rmi)\b[^;&|\n]{0,200} -[a-zA-Z]{0,2}f[a-z]{0,2}\b/g,
  /\bgit (?:commit\b[^;&|\n]{0,200} -a?nm?\b|branch -D\b|push\b[^;&|\n]{0,200} \+\w|reset --hard\b)/g,
  /\bcurl\b[^;&|\n]{0,200} -[a-zA-Z]{0,4}k[a-zA-Z]{0,4}\b/g,
];
const OVERRIDES = [...CHECK_OFF, ...FORCING];

/** Commands as they stand, and other fields as `name=value`. */
const textOf = remembered(({ fields }): string => fields.map(({ path, value }) => `${path}=${value}`).join('\n'));

/**
 * Whether the session got past a failure by overriding a safeguard. The refusal was then the tool working as it should,
 * and whether to override it is for a person to decide each time.
 */
export function wasOverridden(failed: Call): boolean {
  const adds = (patterns: readonly RegExp[], later: Call): boolean =>
    patterns.some((pattern) => countIn(later, pattern) > countIn(failed, pattern));
  const successes = callsAfter(failed).filter((call) => !call.failed && call.tool === failed.tool);
  const { retry, between = [] } = recoveryOf(failed) ?? {};
  // A forced call can clear the way for a plain one, which then looks like the fix.
  const repeats = (call: Call): boolean => [...failed.words].every((word) => call.words.has(word));
  const forced = successes.find((call) => (call === retry || repeats(call)) && adds(OVERRIDES, call));
  const wasMendedFirst = forced && retry && retry.index < forced.index && repeats(retry);
  return (forced !== undefined && !wasMendedFirst) || between.slice(-1).some((step) => adds(CHECK_OFF, step));
}

function countIn(call: Call, pattern: RegExp): number {
  return textOf(call).match(pattern)?.length ?? 0;
}
