import type { Check } from '../../memory/inject/check.js';
import { details } from '../../wording/phrases.js';
import type { CommonOptions } from '../options.js';
import { hanging, type Line, styled } from '../terminal.js';
import { commandLine } from './words.js';

/** Shows the id of an injection or a check, in the command that explains it. */
export function whyLine(id: string, options: CommonOptions): Line {
  return styled('dim', `Why: ${commandLine(['why', id], options)}`);
}

export function warningLines(warning: Check['warnings'][number]): Line[] {
  const lead = warning.action === 'block' ? styled('red', 'Blocked: ') : styled('yellow', 'Warning: ');
  const about = details(`note ${warning.note}`, `confidence ${warning.confidence.toFixed(2)}`);
  return [
    ...hanging(lead, warning.text),
    ...(warning.fix ? hanging('  Fix: ', warning.fix) : []),
    styled('dim', `  ${about}`),
  ];
}

export function cautionLines({ confirm, retry }: Check['warnings'][number]): Line[] {
  return [
    ...(confirm ? [styled('red', '  High risk: ask for confirmation before acting on this.')] : []),
    ...(retry ? ['  If you are sure of the call, check it again unchanged, and it is let through.'] : []),
  ];
}
