import type { Command } from 'commander';
import type { Check } from '../../memory/inject/check.js';
import { withSomni } from '../connect.js';
import { EXIT } from '../exit-codes.js';
import { action, type CommonOptions, notEmpty, ONE_SPACE, parseJson, repeated, withCommonOptions } from '../options.js';
import { hintAtSpaces, oneSpace } from '../spaces.js';
import { textOf } from '../standard-input.js';
import { print, printJson, say } from '../terminal.js';
import { checkExplanationLines } from '../views/explanation.js';
import { cautionLines, warningLines, whyLine } from '../views/offered.js';

/** The shell's `[ -f x ]`, `[[ -f x ]]` and `{ a; b; }` begin as JSON does, but end or go on otherwise. */
const LIKE_JSON = /^\s*[{[]/;
const LIKE_SHELL = /^\s*(\[\[?\s+(!\s|-[a-zA-Z]\s|"?\$)|\{\s[^}]*;\s*\})/;

interface CheckOptions extends CommonOptions {
  readonly after?: string[];
  readonly error?: string;
  readonly session?: string;
  readonly dryRun?: boolean;
  readonly explain?: boolean;
}

export function addCheck(program: Command): void {
  const command = program
    .command('check')
    .description('warn of a tool call that is known to fail, and give the fix')
    .argument('<tool>', "the tool's name")
    .argument('<input>', 'its input: JSON, a plain string, or - for standard input')
    .option('--after <call>', 'an earlier call: a tool, or {"tool", "input"}; may be repeated', repeated)
    .option('--error <text>', 'the call has failed with this error: ask for known fixes')
    .option('--session <id>', 'the session that asks, so that its outcome tests the notes', notEmpty)
    .option('--dry-run', 'answer as for a real request, and record nothing')
    .option('--explain', 'say why each warning is there, and what was left out')
    .action(action(check));
  withCommonOptions(command, {
    space: ONE_SPACE,
    user: "ask as this user, to get that user's own warnings too",
    details: 'Exit codes: 0 no warning, 4 warned, 5 blocked; 1 and 2 mean that the check did not happen.',
    examples: [
      `somni check sql '{"query": "SELECT * FROM orders"}'`,
      `somni check shell 'git push --force' --after run_tests`,
      `somni check sql - --error 'no such table: orders' < call.json`,
    ],
  });
}

async function check(tool: string, inputArgument: string, options: CheckOptions): Promise<void> {
  const input = jsonOrText(await textOf(inputArgument), 'The input');
  const after = options.after?.flatMap((call) => jsonOrText(call, '--after'));
  await withSomni(options, 'use', async ({ api }) => {
    const { user, session, error, dryRun, explain } = options;
    const space = await oneSpace(api, options.space);
    const request = { space, user, session, tool, input, after, error, dryRun, explain };
    const result = await api.post<Check>('/v1/check', request);
    const { warnings } = result;
    if (options.json) printJson(result);
    else if (warnings.length > 0)
      print(warnings.flatMap((warning) => [...warningLines(warning), ...cautionLines(warning)]));
    else say(allClear(space, options));
    if (!options.json) checkExplanationLines(tool, result).forEach(say);
    if (warnings.length === 0) return hintAtSpaces(api, options.space);
    if (!options.json && !dryRun) say(whyLine(result.id, options));
    process.exitCode = warnings.some((warning) => warning.action === 'block') ? EXIT.blocked : EXIT.warned;
  });
}

function allClear(space: string, { user, error }: CheckOptions): string {
  const whose = user === undefined ? '' : ` for user ${user}`;
  return `No ${error ? 'known fix' : 'warning'} in "${space}"${whose}.`;
}

/** Broken JSON is refused: taken as a string, it would meet the wrong triggers. */
function jsonOrText(text: string, name: string): unknown {
  if (LIKE_JSON.test(text) && !LIKE_SHELL.test(text)) return parseJson(text, name);
  return /^"([^"\\]|\\.)*"$/.test(text) ? parseJson(text, name) : text;
}
