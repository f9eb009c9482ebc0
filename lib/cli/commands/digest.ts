import type { Command } from 'commander';
import type { Digest } from '../../memory/inject/digest.js';
import { counted } from '../../wording/phrases.js';
import { withSomni } from '../connect.js';
import { action, type CommonOptions, ONE_SPACE, wholeNumber, withCommonOptions } from '../options.js';
import { hintAtSpaces, oneSpace } from '../spaces.js';
import { printContext, printJson, say } from '../terminal.js';

interface DigestOptions extends CommonOptions {
  readonly budget?: number;
}

export function addDigest(program: Command): void {
  const command = program
    .command('digest')
    .description("print the space's reference page, for a system prompt")
    .option('--budget <bytes>', 'the most bytes (default: 25000, which it never exceeds)', wholeNumber(1, 25_600))
    .action(action(printDigest));
  withCommonOptions(command, {
    space: ONE_SPACE,
    user: "add this user's own preferences and facts",
    examples: ['somni digest', 'somni digest --space shop --user u7 --budget 4096 > memory.md'],
  });
}

function printDigest(options: DigestOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api }) => {
    const { user, budget: budgetBytes } = options;
    const space = await oneSpace(api, options.space);
    const digest = await api.get<Digest>('/v1/digest', { space, user, budgetBytes });
    if (options.json) printJson(digest);
    else printContext(digest.context);
    if (digest.inTrial) say(`Left out ${counted(digest.inTrial, 'note')} that the holdout tests. Inject gives those.`);
    if (digest.truncated)
      return say(digest.context ? 'Some notes did not fit.' : 'The budget is too small for any note.');
    if (digest.context || digest.inTrial) return;
    say(`"${space}" has no notes for a digest.${user === undefined ? " A user's own need --user." : ''}`);
    await hintAtSpaces(api, options.space);
  });
}
